#!/usr/bin/env bash
# Serves SmolLM2 on loopback with llama.cpp, for trying Handrail with a model and no key.
#
#   scripts/local_llm.sh [135M|1.7B] [PORT|--prepare]
#   export HANDRAIL_MODEL=openai:smollm2 OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_API_KEY=none
#
# Needs micromamba. --prepare only downloads and converts, as the llama.cpp test requires.
set -euo pipefail

size=${1:-1.7B}
home=${XDG_CACHE_HOME:-$HOME/.cache}/handrail-local-llm
programs=$home/env/bin
weights=$home/smollm2-$size.gguf

if [ ! -x "$programs/llama-server" ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba first." >&2; exit 1; }
  micromamba create --quiet --yes --prefix "$home/env" --channel conda-forge 'llama.cpp=*=cpu*'
fi

if [ ! -f "$weights" ]; then
  work=$(mktemp -d "$home/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  python3 -m venv "$work/python"
  "$work/python/bin/pip" install --quiet gguf huggingface-hub numpy
  "$work/python/bin/python" "$(dirname "$0")/convert_smollm.py" "$size" "$work/full.gguf"
  "$programs/llama-quantize" "$work/full.gguf" "$work/small.gguf" Q8_0 >"$work/log" 2>&1 ||
    { cat "$work/log" >&2; exit 1; }
  mv "$work/small.gguf" "$weights"
  rm -rf "$work"
fi

if [ "${2:-}" != --prepare ]; then
  exec "$programs/llama-server" --model "$weights" --host 127.0.0.1 --port "${2:-8080}" \
    --ctx-size 8192 --parallel 1 --jinja
fi
