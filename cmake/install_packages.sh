#!/bin/bash
# Installs those of the named Debian packages that are missing, or names them if it may not.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here, so it is up to you to have the equivalents of: $*" >&2
  exit 0
fi

missing=()
for package in "$@"; do
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
echo "These packages are missing: ${missing[*]}" >&2
if ! "${as_root[@]}" true 2>/dev/null; then
  echo "Installing them needs root: apt-get install --no-install-recommends ${missing[*]}" >&2
  exit 1
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
