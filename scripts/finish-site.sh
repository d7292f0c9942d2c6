#!/usr/bin/env bash
# Trunk runs this last. It lists the site's lessons in index.txt, and packs the whole app into roundtable.html.
set -euo pipefail
shopt -s nullglob
cd "$TRUNK_STAGING_DIR"

scenarios=(lessons/*.txt challenges/*.txt)
for file in "${scenarios[@]}"; do
  title=$(LC_ALL=C sed -n $'s/^\xef\xbb\xbf//; s/\r$//; s/^[[:space:]]*[Tt][Ii][Tt][Ll][Ee][[:space:]]//p' "$file" | sed -n 1p)
  printf '%s\t%s\n' "$file" "${title:-$(basename "$file" .txt)}"
done >index.txt

# A file as an address that works from file://, where the page may fetch nothing else.
embed() { printf 'data:%s;base64,' "$2" && base64 <"$1" | tr -d '\n'; }

code=(page-*_bg.wasm)
bindings=(page-*.js)
{
  # The page, less the script and the hints that would fetch the app from beside it.
  perl -0pe 's{<script type="?module"?.*?</script>}{}gs; s{<link [^>]*rel="?(module)?preload[^>]*>}{}g; s{</body>\s*</html>\s*$}{}' index.html
  for file in index.txt worker.js worker_bg.wasm "${scenarios[@]}"; do
    name=${file//&/\&amp;}
    printf '<script type="text/plain" id="asset:%s">%s</script>\n' "${name//\"/\&quot;}" "$(embed "$file" application/octet-stream)"
  done
  printf '<script type="module">import init from "%s";\n' "$(embed "${bindings[0]}" text/javascript)"
  printf 'await init({ module_or_path: "%s" });</script>\n' "$(embed "${code[0]}" application/wasm)"
} >roundtable.html
