; What the installer and the launcher share. bundle/windows.py defines the values that are not defined here.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS Win10

!include FileFunc.nsh
!include LogicLib.nsh

!define NAME "Bayes Workbench"
!define PYTHON "python\pythonw.exe"
!define ARGUMENTS "-I -B -m workbench"

Name "${NAME}"
Caption "${NAME}"
OutFile "${OUT}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The ${NAME} authors"
