name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      matrix:
        system: [linux, windows, macos]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v3
      - run: sudo apt-get update && sudo apt-get install -y nsis zip
      - run: python3 packaging/run.py bundle ${{ matrix.system }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist

  linux:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: linux
      - name: Test the package
        run: |
          sudo apt-get update && sudo apt-get install -y ./*.deb
          bayes-workbench self-test
      - name: Test the tarball
        run: |
          tar -xf ./*.tar.xz
          bayes-workbench/bayes-workbench self-test

  windows:
    needs: build
    runs-on: windows-latest
    timeout-minutes: 45
    env:
      SIGN: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: windows
          path: dist
      - name: Sign the installer
        if: env.SIGN == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $certificate = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($certificate, [Convert]::FromBase64String($env:CERTIFICATE))
          $signtool = (Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe")[-1]
          $setup = Get-Item dist\*-setup.exe
          & $signtool sign /f $certificate /p $env:PASSWORD /fd SHA256 /td SHA256 /tr http://timestamp.digicert.com $setup
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Remove-Item $certificate
          "$((Get-FileHash $setup).Hash.ToLower())  $($setup.Name)`n" | Set-Content -NoNewline "$setup.sha256"
      - name: Install, test and uninstall
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\Bayes Workbench"
          Start-Process -Wait (Get-Item dist\*-setup.exe) /S
          & "$folder\bayes-workbench.exe" self-test
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process -Wait "$folder\Uninstall.exe" /S
          if (Test-Path $folder) { throw "The uninstaller left files behind." }
      - name: Test the portable copy in Windows' own windows
        env:
          QT_QPA_PLATFORM: windows
        run: |
          unzip -q dist/*-portable.zip
          "Bayes Workbench/bayes-workbench.exe" self-test
      - if: env.SIGN == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: windows-signed
          path: dist/*-setup.exe*

  macos:
    needs: build
    runs-on: macos-latest
    timeout-minutes: 60
    env:
      SIGN: ${{ secrets.MACOS_CERTIFICATE != '' }}
      APP: Bayes Workbench.app
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: macos
          path: dist
      - name: Unpack, and check the builder's signature
        run: |
          ditto -x -k dist/*.zip .
          codesign --verify --deep --strict --verbose "$APP"
      - name: Sign and notarise
        if: env.SIGN == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
        run: packaging/macos/sign.sh "$APP" dist/*.zip
      - name: Test the app
        run: |
          "$APP/Contents/MacOS/bayes-workbench" self-test
          codesign --verify --deep --strict "$APP"
      - name: Open a project as the Finder does
        run: |
          "$APP/Contents/MacOS/bayes-workbench" analyse proportion --set successes=44 trials=274 --save survey.bayes
          open -a "$PWD/$APP" survey.bayes
          sleep 20
          pgrep -f "$APP/Contents/MacOS"
          screencapture window.png
      - uses: actions/upload-artifact@v7
        with:
          name: macos-screenshot
          path: window.png
      - if: env.SIGN == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: macos-signed
          path: dist
