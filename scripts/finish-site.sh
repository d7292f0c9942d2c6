#!/usr/bin/env bash
# Trunk runs this last. It lists the site's lessons in index.txt, puts the listings in library.txt, and packs
# the whole app into roundtable.html.
set -euo pipefail
shopt -s nullglob nocaseglob
# The same order of lessons on every machine.
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$TRUNK_STAGING_DIR"

# The page fetches lessons as UTF-8, and some Windows programs save UTF-16.
to_utf8() {
  case $(od -An -N2 -tx1 <"$1" | tr -d ' \n') in
    fffe | feff) iconv -f UTF-16 -t UTF-8 <"$1" >converted && mv -f converted "$1" ;;
  esac
}

# The first `title` line, a tab, and the first algorithm, or else the first interface that a listing implements. A line
# may follow any kind of line end or list marker, and have any kind of space.
describe() {
  perl -0777 -sne 's/\xef\xbb\xbf|\xc2\xa0|\xe2\x80[\x80-\x8b\xaf]|\t/ /g; s/[\r\x0b]|\xe2\x80\xa8/\n/g;
    $start = qr/^ *(?:(?:\d+[.)]|[-*]|[\x80-\xff]{2,3}) +)?/m;
    print /${start}title +(\S.*?) *$/mi ? $1 : $name, "\t";
    print lc $1 if /${start}algorithm +([\w.-]+) *(?:#|$)/mi or /^ *Implements:\s*(.*?)(?:, *instance|$)/mi' -- -name="$2" <"$1"
}

# The page takes from this the texts that it was built without. A form feed ends each.
perl -0777 -pe '$_ .= "\f"' "$root"/src/listing/library/*.txt >library.txt

assets=(index.txt library.txt editor.js worker.js worker_bg.wasm)
for file in lessons/*.txt challenges/*.txt exercises/*.txt; do
  if [[ $file == *[[:cntrl:]]* ]]; then
    printf '%q: rename this file, without a tab or a line break\n' "static/$file" >&2
    exit 1
  fi
  to_utf8 "$file"
  printf '%s\t%s\n' "$file" "$(describe "$file" "$(basename "${file%.*}")")"
  assets+=("$file")
done >index.txt

# A file as an address that works from file://, where the page may fetch nothing else.
embed() { printf 'data:%s;base64,' "$2" && base64 <"$1" | tr -d '\n'; }

code=(page-*_bg.wasm)
bindings=(page-*.js)
{
  # The page, less the script and the hints that would fetch the app from beside it.
  perl -0pe 's{<script type="?module"?.*?</script>}{}gs; s{<link [^>]*rel="?(module)?preload[^>]*>}{}g; s{</body>\s*</html>\s*$}{}' index.html
  for file in "${assets[@]}"; do
    name=$(sed 's/&/\&amp;/g; s/"/\&quot;/g' <<<"$file")
    printf '<script type="text/plain" id="asset:%s">%s</script>\n' "$name" "$(embed "$file" application/octet-stream)"
  done
  printf '<script type="module">import init from "%s";\n' "$(embed "${bindings[0]}" text/javascript)"
  printf 'await init({ module_or_path: "%s" });</script>\n' "$(embed "${code[0]}" application/wasm)"
} >roundtable.html
