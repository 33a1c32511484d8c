; Installs for one user, with no administrator.
SetCompressor ${COMPRESSOR}
!include common.nsh
!include MUI2.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"
!define PROGRAM "$INSTDIR\${NAME}.exe"
!define UNINSTALLER "$INSTDIR\Uninstall.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\BayesWorkbench"
!define FILE_TYPE "BayesWorkbench.Project"
!define IN_USE_STATUS 5

BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
AllowSkipFiles off
VIAddVersionKey FileDescription "${NAME} Setup"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you alone. It needs no administrator and no \
  network.$\r$\n$\r$\nAn earlier version is replaced. Your projects and settings are kept."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes ${NAME}. Your projects and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running copy has python3.dll loaded, and a loaded library cannot be opened for writing.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\python\python3.dll"
    ClearErrors
    FileOpen $0 "$INSTDIR\python\python3.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
      "${NAME} is open. Save your work and close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel ${IN_USE_STATUS}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro RefreshExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

; With the identifier that the window gives itself, so that pinning the window pins this shortcut and not Python.
Function IdentifyShortcut
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("${SHORTCUT}", 2)'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
    ${If} $1 P<> 0
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID}) p .r2'
      System::Call '*(&w32 "BayesWorkbench") p .r3'
      System::Call '*(&i2 ${VT_LPWSTR}, &i2, &i2, &i2, p r3, p) p .r4'
      ${IPropertyStore::SetValue} $1 '($2, $4)'
      ${IPropertyStore::Commit} $1 ""
      ${IUnknown::Release} $1 ""
      ${IPersistFile::Save} $0 '("${SHORTCUT}", 1)'
    ${EndIf}
    ${IUnknown::Release} $0 ""
  ${EndIf}
FunctionEnd

Section Install
  !insertmacro WaitUntilClosed
  ${If} ${FileExists} "${UNINSTALLER}"
    ; Only the earlier version knows its own files. With _?= it runs in place, so it can be waited for.
    DetailPrint "Removing the earlier version"
    ExecWait '"${UNINSTALLER}" /S /UPGRADE _?=$INSTDIR'
  ${EndIf}

  ; The uninstaller comes first, so that an interrupted installation can be removed too.
  SetOutPath "$INSTDIR"
  WriteUninstaller "${UNINSTALLER}"
  WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  DetailPrint "Copying files"
  SetDetailsPrint none
  File /r "${FILES}/*"
  SetDetailsPrint both

  ; This is where the shortcut starts, so that nobody is offered the program's folder to save in.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\${PYTHON}" "${ARGUMENTS}" "${PROGRAM}"
  Call IdentifyShortcut
  WriteRegStr HKCU "Software\Classes\.bayes" "" "${FILE_TYPE}"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "${NAME} project"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro RefreshExplorer
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  SetDetailsPrint none
  !include "${REMOVALS}"
  SetDetailsPrint both

  ; An upgrade keeps the shortcut, and with it the user's pins.
  ClearErrors
  ${GetOptions} $CMDLINE /UPGRADE $0
  ${If} ${Errors}
    Delete "${SHORTCUT}"
    ReadRegStr $0 HKCU "Software\Classes\.bayes" ""
    ${If} $0 == "${FILE_TYPE}"
      DeleteRegKey HKCU "Software\Classes\.bayes"
    ${EndIf}
    DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro RefreshExplorer
    Delete "${UNINSTALLER}"
    RMDir "$INSTDIR"
  ${EndIf}
SectionEnd
