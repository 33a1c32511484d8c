#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/@INTERPRETER@" -I -B -m workbench "$@"
