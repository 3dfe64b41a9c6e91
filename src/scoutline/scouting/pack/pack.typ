// The pack as a PDF. Its words arrive as JSON, the same as fill pack.html.
#let pack = json(bytes(sys.inputs.pack))
#let (muted, blue, orange, faint) = ("5b6875", "0072b2", "d55e00", "f1f4f7").map(rgb)
#let rule = 0.5pt + rgb("dfe4e9")
#let small(body) = text(7.5pt, muted, body)
// A paragraph in Arabic or Hebrew runs from the right.
#let written(words) = for line in words.split("\n") {
  let from-right = line.match(regex("^\P{L}*[\p{Arabic}\p{Hebrew}]")) != none
  block(width: 100%, spacing: 5pt, { set text(dir: if from-right { rtl } else { ltr }); par(line) })
}
#let facts(pairs, size: 10.5pt) = if pairs.len() > 0 {
  block(width: 100%, inset: (y: 7pt), stroke: (y: rule), for (name, value) in pairs {
    box(inset: (right: 7pt, y: 1.5pt), stack(spacing: 5pt, small(name), text(size, strong(value)))) + " "
  })
}
#let cell(is-name, content) = {
  let (first, ..rest) = content.split("\n")
  if is-name { strong(first) } else { first }
  for line in rest { linebreak(); small(line) }
}
#let players((head, ..rows)) = table(
  columns: head.map(name => (Player: 1.1fr, For: if rows.all(row => row.first().len() < 4) { auto } else { 0.7fr }, "In short": 1.8fr, Why: 3.4fr).at(name, default: auto)),
  table.header(..head.map(name => small(if name in ("Next season", "Points gained", "Wage a week") { name.replace(" ", "\n", count: 1) } else { name }))),
  ..rows.map(row => row.zip(head).map(((content, name)) => table.cell(breakable: false, cell(name == "Player", content)))).flatten(),
)
#let objection(words) = block(width: 100%, fill: rgb("fdebd9"), inset: 8pt, radius: 3pt, strong(words))
#let plain((head, ..rows), wide: ()) = table(
  columns: head.map(name => if name in wide { 1fr } else { auto }), inset: (left: 0pt, right: 6pt, y: 3pt),
  table.header(..head.map(small)), ..rows.flatten(),
)
#let small-print = block(breakable: false, small[
  #for (term, meaning) in pack.terms [*#term.* #meaning ]

  #pack.small_print
])
#let quoted(by, words, links: ()) = block(width: 100%, inset: (left: 7pt, y: 1pt), stroke: (left: 1.5pt + blue), spacing: 8pt, {
  block(sticky: true, spacing: 5pt, small(by + for (n, to) in links.enumerate() [ · #underline(link(to)[Link #(n + 1)])]))
  if words != "" { written(words) }
})
#let list-of(part) = {
  par(part.lead)
  small(part.brief)
  for (title, rows) in part.tables {
    if title != "" { heading(level: 3, text(orange, title)) }
    players(rows)
  }
  for warning in part.warnings { par(warning) }
}
#let bars(rows) = grid(columns: (auto, auto, 1fr, auto), column-gutter: 6pt, row-gutter: 5pt, align: (right + horizon, right + horizon, left + horizon, right + horizon),
  ..rows.map(((label, value, share, percentile)) => (
    text(7.5pt, label), small(value), box(width: 100%, fill: faint, box(width: share * 1%, height: 8pt, fill: orange)), text(7.5pt, percentile),
  )).flatten())
#let player-page(man) = {
  pagebreak(weak: true)
  text(17pt, strong(man.heading))
  if man.verdict != "" { linebreak(); text(11pt, blue, strong(man.verdict)) }
  linebreak(); text(muted, man.who)
  if man.video != "" [ · #underline(link(man.video)[Video])]
  if man.added != "" { par(text(orange, strong(man.added))) }
  if man.objection != "" { objection(man.objection) }
  facts(man.facts)
  if man.case.len() > 0 {
    grid(columns: (1fr,) * man.case.len(), column-gutter: 12pt, ..man.case.map(((title, lines)) => {
      text(11pt, blue, strong(title)); for line in lines { block(spacing: 7pt, line) }
    }))
  }
  let (radar, maps) = ("radar-", "maps-").map(kind => kind + man.key + ".svg")
  if radar in pack.pictures {
    v(4pt)
    grid(columns: (1fr, 1fr), column-gutter: 8pt, align: horizon, image(radar, height: if man.case.len() > 0 and maps not in pack.pictures { 74mm } else { 66mm }, fit: "contain"), { bars(man.bars); small(man.peers) })
  }
  grid(columns: (1fr, 1fr), column-gutter: 14pt, ..man.reasons.map(((heading, lines)) => [*#heading* #list(..lines)]))
  par(small(man.pairs))
  for (label, words) in man.more [*#label:* #words \ ]
  if man.scouts != "" { block(sticky: true)[*Scouts:* #man.scouts] }
  for (by, words, links) in man.reports { quoted(by, words, links: links) }
  for (head, ..rows) in man.tables {
    block(breakable: false, table(columns: (auto,) + head.slice(1).map(name => if name == "Club" { 2.5fr } else { 1fr }),
      inset: (left: 0pt, right: 6pt, y: 3pt), table.header(..head.map(small)), ..rows.flatten()))
  }
  if maps in pack.pictures { align(center, image(maps, height: 48mm, fit: "contain")) }
}

#set document(title: pack.title)
#set page("a4", margin: (x: 15mm, y: 15mm), header: text(orange, strong(pack.banner)),
  footer: context small[#pack.title #h(1fr) #counter(page).display()])
#set table(inset: (left: 0pt, right: 8pt, y: 4.5pt), stroke: (_, row) => (bottom: if row == 0 { 1.2pt } else { rule }))
#set text(9pt, rgb("16202a"), font: "DejaVu Sans", hyphenate: false)
#set par(spacing: 9pt, leading: 0.55em)

#let is-one = pack.lists.len() == 1
#text(21pt, strong(pack.title))
#if is-one {
  let part = pack.lists.first()
  linebreak(); text(muted, (part.outgoing, ..part.facts.map(((name, value)) => name + " " + value)).join(" · "))
}
#for words in pack.objections { objection(words) }
#if pack.headline != "" { block(width: 100%, fill: faint, inset: 10pt, radius: 3pt, text(12pt, weight: "bold", written(pack.headline))) }
#if pack.choices.len() > 0 { players(pack.choices) }
#text(if pack.is_over { orange } else { rgb("16202a") }, facts(pack.totals, size: 13pt))
#if pack.sides.len() > 0 {
  set text(if pack.choices.len() > 6 or pack.quotes.len() > 0 { 8pt } else { 9pt })
  grid(columns: (auto, 1fr).slice(0, pack.sides.len()), column-gutter: 14pt, ..pack.sides.map(((title, rows)) => {
    block(spacing: 5pt, text(10pt, strong(title))); plain(rows, wide: ("Why",))
  }))
}
#{
  set text(if pack.sides.len() > 0 { 8pt } else { 9pt })
  set par(spacing: if pack.sides.len() > 0 { 6pt } else { 9pt })
  for (label, words) in pack.moves { par[*#label:* #words] }
  for words in pack.caveats + pack.notes { par(words) }
}
#for (by, words) in pack.quotes { quoted(by, words) }
#if is-one { heading(level: 2)[The list]; list-of(pack.lists.first()) }
#small-print

#for part in pack.lists {
  if not is-one {
    pagebreak(weak: true)
    text(21pt, strong(part.title)); linebreak(); text(muted, part.outgoing)
    facts(part.facts)
    list-of(part)
  }
  for man in part.pages { player-page(man) }
}
#for man in pack.alone { player-page(man) }
#for (title, rows) in pack.appendix {
  pagebreak(weak: true)
  text(17pt, strong(title))
  set text(7.2pt)
  set par(leading: 0.45em)
  plain(rows, wide: ("Why",))
}
#if pack.end_notes.len() > 0 { par(text(6.5pt, muted, pack.end_notes.join(" "))) }
