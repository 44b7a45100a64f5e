// The design of writers/shared/design.py. Before this come `design`, `fonts`, `han-has-bold`, `language`
// and `direction`.
// Each length in points here is multiplied by `design.scale` on loading, and one that is passed in, on use.

#let code-font = "DejaVu Sans Mono"
#let hairline = 0.6pt + design.hairline
#let quiet = text.with(size: design.quiet-size, fill: design.quiet)

// Fixed edges keep lines evenly spaced, whichever fonts they draw on.
#set text(size: design.body-size, fill: design.ink, lang: language, top-edge: 0.84em, bottom-edge: -0.24em)
#set text(overhang: false, dir: direction)
#set par(leading: 0.4em, spacing: 9.5pt)
#set list(indent: 4pt, body-indent: 7pt, marker: ("•", "–"))
#set enum(indent: 2pt, body-indent: 6pt)
#set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt, clearance: 14pt)
#show footnote.entry: set text(size: design.quiet-size)
#show link: set text(fill: design.link)
#show raw.where(block: false): set text(size: 1.1em)
#show raw.where(block: false): highlight.with(fill: design.code-ground, extent: 0.6pt, top-edge: 0.95em, bottom-edge: -0.3em)
#show math.equation: set text(size: 1.12em, weight: 450, top-edge: "cap-height", bottom-edge: "baseline")
#show math.equation.where(block: true): set block(breakable: true, spacing: 13pt)
#show math.equation.where(block: true): set par(leading: 0.65em)
#show heading: set text(size: design.body-size)
#show heading: it => block(above: 14pt, below: 7pt, sticky: true, it.body)
#set heading(outlined: false, bookmarked: true)
#show quote: set block(above: auto, below: auto)
#show quote: it => it.body

// Fonts

#let with-fonts(region, body) = {
  let list = fonts.at(region)
  set text(font: list)
  show raw: set text(font: (code-font, ..list))
  show math.equation: set text(font: ("New Computer Modern Math", ..list))
  body
}
#show: with-fonts.with("SC")

#let regional(region, body) = {
  let (lang, country) = (SC: ("zh", "CN"), TC: ("zh", "TW"), JP: ("ja", none), KR: ("ko", none)).at(region)
  set text(lang: lang, region: country)
  with-fonts(region, body)
}

#let leftwards = text.with(dir: rtl)
#let rightwards = text.with(dir: ltr)

// Readers copy the letters of a right-to-left ligature in the wrong order, and this font has many.
#let unligated(words) = if "IBM Plex Sans Arabic" in fonts.SC { text(features: (rlig: 0), words) } else { words }

// Bold fonts for Chinese, Japanese and Korean would double the download.
#let thicken(words) = if han-has-bold { words } else { context text(stroke: 0.03em + text.fill, words) }

// Pages and turns

// The contents list the headings that have an anchor.
#let anchored(level, anchor, body) = if anchor == "" { heading(level: level, body) } else {
  [#heading(level: level, outlined: true, body)#label(anchor)]
}

// A heading whose bookmark says something other than what is drawn.
#let bookmarked(level, anchor, name, drawn) = {
  show heading: _ => drawn
  anchored(level, anchor, name)
}

#let edge = text.with(size: 8pt, fill: design.quiet)

#let footer(words, prefix, counted) = context edge(grid(
  columns: (1fr, auto),
  column-gutter: 2em,
  box(words),
  rightwards(
    if prefix != "" { prefix + counter(page).display("1") }
    else if counted { counter(page).display("1 / 1", both: true) }
    else { counter(page).display("1") + " / …" }
  ),
))

// With no name, the title is no heading: those of the text rank highest.
#let title-block(anchor, name, drawn, lines, direction) = {
  if drawn != none {
    let words = text(size: design.title-size, weight: 700, dir: direction, par(leading: 0.2em, drawn))
    let title = block(width: 100%, below: 9pt, sticky: true, words)
    if name == none { title } else { bookmarked(1, anchor, name, title) }
  }
  if drawn != none or lines != () {
    block(width: 100%, stroke: (bottom: hairline), inset: (bottom: if lines == () { 0pt } else { 10pt }), below: 14pt, {
      set par(spacing: 0.4em)
      quiet(lines.map(par).join(default: []))
    })
  }
}

// `entries` has each anchor's level, its words unless they are the heading's, and its date.
#let contents(label, prefix, entries) = {
  let (side, mark) = if direction == rtl { ("right", sym.rlm) } else { ("left", sym.lrm) }
  // In a cell of its own, the number stays at the end of the line, whichever way a title reads.
  show outline.entry: it => {
    let (level, words, when) = entries.at(str(it.element.label))
    block(above: 7pt, inset: ((side): (level - 1) * 14pt), link(it.element.location(), text(fill: design.ink, grid(
      columns: (1fr, auto, auto),
      align: (start, end + bottom, end + bottom),
      [#if words == none { it.body() } else { words } #mark#box(width: 1fr, quiet(repeat(gap: 0.3em, ".")))],
      if when != "" { h(5pt) + quiet(when) },
      if design.paged { box(width: 2.6em + measure(prefix).width, it.page()) },
    ))))
  }
  block(sticky: true, above: 18pt, below: 10pt, text(size: design.heading-sizes.at(1), weight: 700, label))
  outline(title: none)
}

#let page-end = if design.paged { pagebreak(weak: true) } else { block(spacing: 16pt, line(length: 100%, stroke: hairline)) }

#let speaker(role, name, when, bookmark, anchor, facts) = {
  bookmarked(2, anchor, bookmark, block(above: 18pt, below: 6pt, sticky: true, {
    text(size: design.speaker-size, fill: design.at(role), name)
    if when != "" { [ ] + h(5pt) + quiet(weight: 400, when) }
  }))
  for fact in facts { block(sticky: true, above: 3pt, below: 6pt, edge(fact)) }
}

#let prompt(side, sticky, body) = block(
  width: 100%,
  sticky: sticky,
  fill: design.user-wash,
  stroke: (repr(side): 2pt + design.user),
  inset: (x: 11pt, y: 8pt),
  body,
)

// Blocks

#let lead-in = block.with(sticky: true, width: 100%)

#let barred(side, stroke, body) = block(
  width: 100%,
  stroke: (repr(side): stroke),
  inset: (repr(side): 11pt, y: 2pt),
  spacing: 10pt,
  body,
)

#let quotation(side, body) = quote(block: true, barred(side, 2pt + design.hairline, text(fill: design.quiet, body)))

#let callout(side, colour, title, body) = quote(block: true, barred(side, 2pt + rgb(colour), {
  block(sticky: true, width: 100%, below: 6pt, text(fill: rgb(colour), title))
  body
}))

#let panel(side, kind, title, body) = barred(side, 2pt + design.hairline, {
  block(sticky: true, below: 6pt, quiet(weight: 700, title))
  if kind == "thinking" { text(fill: design.quiet, body) } else { body }
})

#let note(label, entries) = quiet({
  block(sticky: entries != none, width: 100%, below: if entries == none { 8pt } else { 4pt }, par(label))
  entries
})

#let spaced(tight, body) = block(width: 100%, {
  let gap = if tight { 0.55em } else { 8pt }
  set par(spacing: gap)
  set list(spacing: gap)
  set enum(spacing: gap)
  body
})

#let task(mark) = text(font: code-font, size: 1.25em, top-edge: 0.69em, fill: design.quiet, mark)

#let rule = block(spacing: 13pt, line(length: 100%, stroke: hairline))

// The lines are coloured already. The empty `raw` lends them its font and its tag.
#let code(lines) = block(width: 100%, fill: design.code-ground, inset: 8pt, radius: 3pt, spacing: 9pt, {
  set par(leading: 0.32em, spacing: 0.32em)
  show raw: _ => text(size: design.code-size, fill: design.ink, lines)
  raw(block: true, "")
})

// Typst repeats a header on each page and never breaks it, so a tall one is set as an ordinary row.
#let first-row(tall, cells) = if tall { cells } else { (table.header(..cells),) }

#let sheet(size, padding, widths, aligns, header, tall, cells) = block(width: 100%, spacing: 11pt, text(size: size * design.scale, table(
  columns: widths.map(width => width * design.scale),
  align: aligns,
  inset: (x: padding * design.scale, y: 4.5pt),
  stroke: hairline,
  fill: (_, row) => if row == 0 { design.table-header-ground },
  ..first-row(tall, header.map(cell => text(weight: 700, [#cell]))),
  ..cells,
)))

#let fitting(tallest) = calc.min(tallest * design.scale, design.tallest)

// An SVG's words are in the source only so that their fonts are fetched.
#let picture(path, alt, widest, tallest, words) = context {
  let shape = measure(image(path, width: 100pt))
  block(spacing: 10pt, image(path, alt: alt, width: calc.min(widest * design.scale, fitting(tallest) * (100pt / shape.height))))
}

// Formulas

#let formula(tex, equation) = math.equation(alt: tex, equation.body)
#let displayed(tex, equation) = math.equation(block: true, alt: tex, equation.body)

#let squeeze(room, body) = context {
  let ratio = room.to-absolute() / calc.max(1pt, measure(body).width)
  if ratio < 1 { box(text(size: ratio * 1em, body)) } else { body }
}

// A formula that may not fit is set smaller, or broken between its terms if that would be too small.
#let fitted(room, tallest, breaks, tex, equation) = context {
  let size = measure(displayed(tex, equation))
  let ratio = room * design.scale / calc.max(1pt, size.width)
  if tallest != none { ratio = calc.min(ratio, fitting(tallest) / calc.max(1pt, size.height)) }
  if breaks and ratio < 0.8 {
    block(width: 100%, spacing: 15pt, align(center, par(leading: 1em, formula(tex, $display(equation.body)$))))
  } else {
    text(size: calc.min(ratio, 1) * 1em, displayed(tex, equation))
  }
}

#let gap(width) = h(width)
#let phantom(body) = hide(body)
#let tinted(body, colour) = text(fill: rgb(colour), body)
#let boxed(body) = context {
  // In a line of text, a formula may overhang by part of the leading.
  set par(leading: 0pt)
  box(stroke: 0.5pt + text.fill, inset: 0.3em, text(size: 1em / 1.12, $display(body)$))
}
