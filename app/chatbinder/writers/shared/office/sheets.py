"""Flattens a sheet: its title block, cover, contents and turns."""

from chatbinder.markup import tree
from chatbinder.markup.direction import is_rtl
from chatbinder.writers.shared.office import elements as el
from chatbinder.writers.shared.office.flow import TOP, Flattener
from chatbinder.writers.shared.office.styles import INSET
from chatbinder.writers.shared.sheet import Entry, Section, Sheet

# In lines: a prompt that is no longer stays whole, on the page where its answer starts.
_SHORT_PROMPT = 10
_ON_THE_WASH = (tree.Paragraph, tree.CodeBlock, tree.List, tree.MathBlock, tree.Heading, tree.Quote)


class SheetFlattener(Flattener):
    def line(self, style: str, *spans: el.Span, rtl: bool | None = None) -> el.Para:
        """A paragraph in the direction of its first span, unless that is given."""
        rtl = is_rtl(spans[0].text) if rtl is None else rtl
        return el.Para(self.styles[style], self._spanner.by_script(list(spans), rtl), rtl)

    def sheet(self, sheet: Sheet, is_chapter: bool = False, new_page: bool = False) -> el.Flow:
        self._title_block(sheet, "Heading 1" if is_chapter else "Title")
        self._blocks(sheet.cover, TOP)
        if sheet.contents:
            self._contents(sheet.contents, new_page=bool(sheet.cover))
        front = len(self._flow)
        self._blocks(sheet.preface, TOP)
        for section in sheet.sections:
            self._section(section, is_last=section is sheet.sections[-1])
        if sheet.cover or sheet.contents:
            self._break_before(front)
        if new_page:
            self._break_before(0)
        # The flattener and its spanner hold each other, so what it keeps would wait for the collector.
        flow, self._flow = self._flow, []
        return flow

    def _break_before(self, at: int) -> None:
        for block in self._flow[at : at + 1]:
            if isinstance(block, el.Para):
                block.new_page = True
            else:
                self._flow.insert(at, el.Para(self.styles["Gap"], [], new_page=True))

    def _title_block(self, sheet: Sheet, style: str) -> None:
        if sheet.title:
            self._flow.append(title := self.line(style, el.Span(sheet.title)))
            title.bookmark = sheet.anchor
        if sheet.details:
            # Under content alone, this is the author's name.
            rtl = self._rtl if self._setup.rank else is_rtl(sheet.title or sheet.details)
            self._text("Subtitle", [tree.Run(sheet.details)], rtl, TOP)
        if sheet.url:
            link = tree.Link(sheet.url, [tree.Run(sheet.url)])
            self._text("Subtitle", [link], False, TOP).align = "right" * self._rtl
        if sheet.exported:
            self._text("Export Line", [tree.Run(sheet.exported)], self._rtl, TOP)
        else:
            self._leave_space(14)

    def _contents(self, entries: list[Entry], new_page: bool) -> None:
        self._flow.append(heading := self.line("TOC Heading", el.Span(self._labels("contents"))))
        heading.new_page = new_page
        lines = []
        for entry in entries:
            url = f"#{entry.anchor}"
            when = [el.Span(f"\t{entry.when}", el.Look("Detail"), url)] if entry.when else []
            # Entries with dates run one way, so that the dates stand in one column.
            rtl = self._rtl if when else None
            # The mark keeps the "?" of an English title at its end.
            text = entry.text + ("\u200e" if rtl and not is_rtl(entry.text) else "")
            lines.append(line := self.line(f"TOC {entry.level}", el.Span(text, url=url), *when, rtl=rtl))
            line.left, line.right = (0, line.style.indent) if line.rtl else (line.style.indent, 0)
        self._flow.append(el.Contents(lines, self._setup.width, (2, 0, 1)[self._setup.rank]))

    def _section(self, section: Section, is_last: bool) -> None:
        if section.speaker:
            spans = [el.Span(section.speaker, el.Look(section.role.title()))]
            if section.when:
                spans.append(el.Span(f" · {section.when}", el.Look("Detail")))
            self._flow.append(heading := self.line(f"Heading {self._setup.rank}", *spans, rtl=self._rtl))
            heading.bookmark = section.anchor
        for fact in section.facts:
            self._text("Facts", [tree.Run(fact)], self._rtl, TOP)
        if section.role == "assistant":
            self._blocks(section.blocks, TOP)
            return
        start = len(self._flow)
        rtl = next((block.rtl for block in section.blocks if isinstance(block, tree.Paragraph)), False)
        if self._setup.rank:
            prompt = self._barred(TOP, "Prompt", rtl)._replace(left=INSET, right=INSET)
        else:
            prompt = self._barred(TOP, "Quote", rtl)
        for block in section.blocks:
            self._blocks([block], prompt if isinstance(block, _ON_THE_WASH) else TOP)
        if not is_last:
            self._keep_with_answer([block for block in self._flow[start:] if isinstance(block, el.Para)])

    def _keep_with_answer(self, prompt: list[el.Para]) -> None:
        lines = 0.0
        for para in reversed(prompt):
            for piece in para.pieces:
                if isinstance(piece, el.Span):
                    breadth = len(piece.text) * para.style.size / 2
                    lines += piece.text.count("\n") + breadth / self._setup.width
                elif isinstance(piece, el.Figure):
                    lines += piece.height / para.style.size
            lines += 1
            para.keep_with_next |= lines <= _SHORT_PROMPT or para is prompt[-1]
            para.keep_whole = lines <= _SHORT_PROMPT
            if lines > _SHORT_PROMPT:
                return
