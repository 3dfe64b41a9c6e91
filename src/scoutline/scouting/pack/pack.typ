// The pack as a PDF. Its words arrive as JSON, the same as fill pack.html.
#let pack = json(bytes(sys.inputs.pack))
#let muted = rgb("5b6875")
#let rule = 0.5pt + rgb("dfe4e9")
#let small(body) = text(7.5pt, muted, body)
#let facts(pairs) = block(width: 100%, inset: (y: 7pt), stroke: (y: rule), grid(
  columns: pairs.len(), column-gutter: 14pt, row-gutter: 5pt,
  ..pairs.map(pair => small(pair.at(0))), ..pairs.map(pair => text(11pt, strong(pair.at(1)))),
))
#let cell(column, content) = {
  let (first, ..rest) = content.split("\n")
  if column == 1 { strong(first) } else { first }
  for line in rest { linebreak(); small(line) }
}

#set document(title: pack.title)
#set page("a4", margin: (x: 15mm, y: 17mm), header: text(rgb("d55e00"), strong(pack.banner)),
  footer: context small[#pack.title #h(1fr) #counter(page).display()])
#set table(inset: (left: 0pt, right: 10pt, y: 6pt), stroke: (_, row) => (bottom: if row == 0 { 1.2pt } else { rule }))
#set text(9pt, rgb("16202a"), font: "DejaVu Sans", hyphenate: false)

#text(21pt, strong(pack.title)) \
#text(muted, pack.outgoing)
#facts(pack.facts)
#text(11pt, pack.lead)

#text(muted, pack.brief)
#table(
  columns: pack.columns.map(name => if name in ("Player", "In short") { 1fr } else { auto }),
  table.header(..pack.columns.map(small)),
  ..pack.table.map(row => row.enumerate().map(pair => cell(..pair))).flatten(),
)
#for warning in pack.warnings { par(warning) }
=== How to read this
#for (term, meaning) in pack.terms [*#term.* #meaning \ ]

#small(pack.small_print)

#for man in pack.candidates [
  #pagebreak()
  #text(17pt, strong[#man.rank. #man.name]) \
  #text(11pt, rgb("0072b2"), strong(man.verdict)) \
  #text(muted, man.who)
  #facts(man.facts)
  #align(center, image("radar-" + man.rank + ".svg", width: if "maps-" + man.rank + ".svg" in pack.pictures { 80% } else { 100% }))
  #grid(columns: (1fr, 1fr), column-gutter: 14pt, ..man.reasons.map(((heading, lines)) => [*#heading* #list(..lines)]))
  #small(man.key)

  #for (label, words) in man.more [*#label:* #words \ ]
  #if man.next.len() > 0 {
    let (head, ..rows) = man.next
    table(columns: (auto,) + (1fr,) * (head.len() - 1), inset: (left: 0pt, right: 6pt, y: 3pt), table.header(..head.map(small)), ..rows.flatten())
  }
  #if man.career.len() > 0 {
    table(columns: (auto, 1fr) + (auto,) * 5, inset: (left: 0pt, right: 10pt, y: 3pt), table.header(..man.career_columns.map(small)), ..man.career.flatten())
  }
  #let maps = "maps-" + man.rank + ".svg"
  #if maps in pack.pictures { block(height: 1fr, width: 100%, image(maps, width: 100%, height: 100%, fit: "contain")) }
]
