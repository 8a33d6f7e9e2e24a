#!/bin/sh
# scriptc's linker driver. It passes clang's "-target TRIPLE" first, which gcc does not know.
if [ "$1" = -target ]; then shift 2; fi
exec gcc "$@"
