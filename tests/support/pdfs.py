"""Reading a PDF back with PDFium."""

import ctypes

import pypdfium2
import pypdfium2.raw as pdfium


def _string(getter, handle, encoding="utf-16-le"):
    buffer = ctypes.create_string_buffer(getter(handle, None, 0))
    getter(handle, buffer, len(buffer))
    return buffer.raw.decode(encoding).rstrip("\0")


class Pdf:
    def __init__(self, data):
        self.document = pypdfium2.PdfDocument(data)
        self.pages = list(self.document)
        self._texts = [page.get_textpage() for page in self.pages]
        # Per page, without the footer.
        self.lines = [
            self._body(page, text).splitlines() for page, text in zip(self.pages, self._texts, strict=True)
        ]
        self.text = "\n".join(line for page in self.lines for line in page)

    @staticmethod
    def _body(page, text):
        return text.get_text_bounded(-9999, 55, 9999, page.get_height())

    def footer(self, number):
        return self._texts[number].get_text_bounded(top=55).strip()

    def _find(self, words):
        for text in self._texts:
            if found := text.search(words, match_case=True).get_next():
                return text, found[0]
        raise AssertionError(f"{words!r} is not in the PDF")

    def box(self, words):
        """Left, bottom, right and top of the first character of `words`."""
        text, index = self._find(words)
        return text.get_charbox(index, loose=True)

    def font(self, words):
        text, index = self._find(words)
        name = ctypes.create_string_buffer(99)
        pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
        return name.value.decode().rpartition("+")[2]

    def colour(self, words):
        text, index = self._find(words)
        channels = [ctypes.c_uint() for _ in "rgba"]
        pdfium.FPDFText_GetFillColor(text, index, *channels)
        return bytes(channel.value for channel in channels[:3]).hex().upper()

    def span(self):
        """How far left and right any text reaches."""
        boxes = [text.get_rect(n) for text in self._texts for n in range(text.count_rects())]
        return min(box[0] for box in boxes), max(box[2] for box in boxes)

    def bookmarks(self):
        return [(mark.level, mark.get_title()) for mark in self.document.get_toc()]

    def links(self, number=0):
        """Addresses, and the indexes of the pages that inner links lead to."""
        position, link, found = ctypes.c_int(), pdfium.FPDF_LINK(), []
        while pdfium.FPDFLink_Enumerate(self.pages[number], position, ctypes.byref(link)):
            if destination := pdfium.FPDFLink_GetDest(self.document, link):
                found.append(pdfium.FPDFDest_GetDestPageIndex(self.document, destination))
            else:
                address = ctypes.create_string_buffer(9000)
                pdfium.FPDFAction_GetURIPath(self.document, pdfium.FPDFLink_GetAction(link), address, 9000)
                found.append(address.value.decode())
        return found

    def tags(self):
        """The kind and alternative text of every element of the structure tree."""
        found = []
        for page in self.pages:
            tree = pdfium.FPDF_StructTree_GetForPage(page)
            count = pdfium.FPDF_StructTree_CountChildren(tree)
            pending = [pdfium.FPDF_StructTree_GetChildAtIndex(tree, n) for n in range(count)]
            while pending:
                if element := pending.pop():
                    getters = (pdfium.FPDF_StructElement_GetType, pdfium.FPDF_StructElement_GetAltText)
                    found.append(tuple(_string(getter, element) for getter in getters))
                    count = pdfium.FPDF_StructElement_CountChildren(element)
                    pending += [pdfium.FPDF_StructElement_GetChildAtIndex(element, n) for n in range(count)]
            pdfium.FPDF_StructTree_Close(tree)
        return found

    def pictures(self):
        kinds = [pdfium.FPDF_PAGEOBJ_IMAGE]
        return [picture.get_bounds() for page in self.pages for picture in page.get_objects(kinds)]
