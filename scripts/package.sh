#!/usr/bin/env bash
# Packs what has been built into one archive in target/, and prints its path.
set -euo pipefail
cd "$(dirname "$0")/.."

dist=${ROUNDTABLE_DIST:-dist}
command=${ROUNDTABLE_COMMAND:-target/release/roundtable}
for built in "$dist/roundtable.html" "$command"; do
  if [[ ! -f $built ]]; then
    echo "$built is missing; ./x package builds it" >&2
    exit 1
  fi
done

# The command runs only on the kind of machine that built it, so the name says which.
name=$(echo "$("$command" --version) $(uname -sm)" | tr '[:upper:] ' '[:lower:]-')
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

mkdir -p "$staging/$name" target
cp -R "$dist" "$staging/$name/site"
cp "$command" "$staging/$name/roundtable"
cp -R "$dist/roundtable.html" README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs "$staging/$name"
# The manual links to the listings.
mkdir -p "$staging/$name/src/listing/library"
cp src/listing/library/*.txt "$staging/$name/src/listing/library"
# A web server must be able to read the site, whatever the builder's umask.
chmod -R a+rX "$staging/$name"
# Without COPYFILE_DISABLE, the tar of macOS adds a ._ file beside each real one.
COPYFILE_DISABLE=1 tar -czf "target/$name.tar.gz" -C "$staging" "$name"
echo "target/$name.tar.gz"
