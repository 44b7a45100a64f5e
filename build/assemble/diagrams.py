"""mermaid.js: the worker that draws diagrams, as one script."""

from pathlib import Path

from assemble.cache import Files, cached
from assemble.fonts import font_table, source_of
from assemble.one_file import esbuild
from toolchain import NODE_MODULES, ROOT, run


def diagram_renderer() -> Files:
    source = (ROOT / "app/worker/mermaid.js").read_bytes()
    family = font_table()[0]
    regular, bold = (source_of(family, f"NotoSans_{weight}.ttf") for weight in ("400Regular", "700Bold"))

    def make(scratch: Path) -> bytes:
        table = scratch / "widths.json"
        run(
            *("node", NODE_MODULES / "mermaid/dist/cli.js", "font-table", regular, "--bold", bold),
            *("--ranges", "latin-ext,greek,cyrillic", "--output", table),
        )
        widths = table.read_bytes()
        return esbuild("--minify", "--format=iife", source=source.replace(b'JSON.parse("{}")', widths))

    inputs = (source, (ROOT / "package-lock.json").read_bytes(), Path(__file__).read_bytes())
    return {"mermaid.js": cached("mermaid.js", inputs, make)}
