#!/bin/sh
# Takes the place of a compiler and an archiver where only Rust is checked: it leaves the files that they would, empty.
for argument; do
  case $argument in
    *.o | *.a | *.lib)
      file=${argument#-Fo}
      : >"${file#-out:}"
      ;;
  esac
done
