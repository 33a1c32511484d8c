#!/usr/bin/env bash
# On a Mac, sign and notarise the app, and write it to the zip: sign.sh APP ZIP
# It reads CERTIFICATE (a .p12 in base64), CERTIFICATE_PASSWORD, APPLE_ID, APPLE_PASSWORD and APPLE_TEAM.
set -euo pipefail
app=$1 archive=$2
scratch=$(mktemp -d)
keychain=$scratch/signing.keychain-db
password=$(uuidgen)

security create-keychain -p "$password" "$keychain"
trap 'security delete-keychain "$keychain"; rm -r "$scratch"' EXIT
security set-keychain-settings "$keychain"
security unlock-keychain -p "$password" "$keychain"
base64 --decode <<<"$CERTIFICATE" >"$scratch/certificate.p12"
security import "$scratch/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
security list-keychains -d user -s "$keychain" login.keychain

sign() {
  codesign --force --timestamp --options runtime --entitlements "$(dirname "$0")/entitlements.plist" \
    --keychain "$keychain" --sign "Developer ID Application" "$1"
}
# From the inside out, because the app's own signature covers the rest.
find "$app/Contents/Resources" -type f \( -name '*.so' -o -name '*.dylib' -o -path '*/Versions/A/Qt*' \) |
  while IFS= read -r binary; do sign "$binary"; done
sign "$app"/Contents/MacOS/python*
sign "$app"

ditto -c -k --keepParent "$app" "$scratch/app.zip"
xcrun notarytool submit "$scratch/app.zip" --wait --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
xcrun stapler staple "$app"
rm "$archive"
ditto -c -k --keepParent "$app" "$archive"
(cd "$(dirname "$archive")" && shasum -a 256 "$(basename "$archive")") >"$archive.sha256"
