; The program that a user double-clicks. It has our name and icon, and hands over to Python.
!include common.nsh
SilentInstall silent
Icon "${ICON}"
VIAddVersionKey FileDescription "${NAME}"

Section
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\${PYTHON}" ${ARGUMENTS} $0'
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "${NAME} cannot find its files. If it is in a zip file, extract the whole of that first. \
      Otherwise, install it again."
    SetErrorLevel 1
  ${EndIf}
SectionEnd
