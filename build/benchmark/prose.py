"""Seeded chat text: prose with lists, code, tables and math, in several scripts.

Words are invented and follow Zipf's law, so the text compresses and searches like a real language. No
paragraph, formula or program repeats, so no cache flatters a result.
"""

from itertools import accumulate
from random import Random

# Syllables, the gap between words, and each script's share of the conversations.
_SCRIPTS = (
    (
        "a an ar be co de di en er es ex fo in is la le lo ma mi ne of on or pa re ro se st te th ti to un",
        " ",
        80,
    ),
    ("a ba bi ça de di ek en ge gö ğı ka kü la le ma mı ne ol ön ra şe şı ta un ür ya ze", " ", 6),
    ("а ва во го да ен жи за ка ко ла ли ме на не ов по ра ри ст та то ты че ый ём", " ", 5),
    ("的 一 是 在 不 了 有 和 人 这 中 大 为 上 个 我 以 要 他 时 来 用 们 生 到 作 地 于 出 就", "", 5),
    ("ال ب ت ج د ر س ع ف ق ك ل م ن ه و ي ا", " ", 2),
    ("क का कि ग च ज त ता न ने प ब म मा य र रा ल व स से ह है", " ", 2),
)
_PROGRAMS = {
    "python": 'def {0}({1}, top={4}):\n    """{2} {3}."""\n    return [n * 2 for n in {1} if n < top]',
    "javascript": "const {0} = async ({1}) => {{\n  // {2} {3}\n  return {2}.get(`/${{{1}}}`, {4});\n}};",
    "bash": 'for {0} in {1}/*.txt; do\n  grep -c "{2}" "${0}" | head -n {4} > {3}.log\ndone',
    "sql": "SELECT {0}, COUNT(*) AS {1}\nFROM {2}\nWHERE {3} > {4}\nGROUP BY {0};",
}
_FORMULAS = (
    r"\frac{{{0}x^2 + {1}}}{{\sqrt{{x - {2}}}}}",
    r"\sum_{{k=1}}^{{{0}}} k^{{{1}}} \le {2}\pi",
    r"\int_0^{{{0}}} e^{{-{1}t}}\,dt = {2}",
    r"\begin{{pmatrix}} {0} & {1} \\ {2} & 1 \end{{pmatrix}}",
)
_WORDS = 8000


class Prose:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._weights = list(accumulate(1 / rank for rank in range(1, _WORDS + 1)))
        self._languages = [(self._vocabulary(syllables.split()), gap) for syllables, gap, _ in _SCRIPTS]
        self._words, self._gap = self._languages[0]

    def _vocabulary(self, syllables: list[str]) -> list[str]:
        lengths = (1 + (rank > 20) + (rank > 200) + self._random.randrange(2) for rank in range(_WORDS))
        return ["".join(self._random.choices(syllables, k=length)) for length in lengths]

    def pick_script(self) -> None:
        self._words, self._gap = self._random.choices(self._languages, [share for *_, share in _SCRIPTS])[0]

    def rare_word(self, rank: int) -> str:
        """A word of the main language to search for."""
        return self._languages[0][0][rank]

    def words(self, fewest: int, most: int) -> str:
        count = self._random.randint(fewest, most)
        return self._gap.join(self._random.choices(self._words, cum_weights=self._weights, k=count))

    def sentence(self) -> str:
        roll = self._random.random()
        middle = ","
        if roll < 0.2:
            middle = f" **{self.words(1, 3)}**"
        elif roll < 0.28:
            middle = f" `{self._name()}()`"
        elif roll < 0.3:
            middle = f" \\( x_{{{self._random.randrange(99)}}} \\ge {self._random.randrange(999)} \\)"
        elif roll < 0.4:
            middle = self._random.choice(["’s", " —", " ✅"])
        return f"{self.words(3, 9).capitalize()}{middle} {self.words(3, 9)}."

    def paragraph(self) -> str:
        return " ".join(self.sentence() for _ in range(self._random.randint(1, 4)))

    def answer(self) -> str:
        makers = [self.paragraph, self._list, self._heading, self._code, self._table, self._formula]
        chosen = self._random.choices(makers, [42, 26, 16, 9, 4, 3], k=self._random.randint(2, 10))
        return "\n\n".join([self.paragraph(), *(make() for make in chosen)])

    def _name(self) -> str:
        return self._random.choice(self._languages[0][0])

    def _heading(self) -> str:
        return f"### {self.words(2, 5).capitalize()}"

    def _list(self) -> str:
        marker = self._random.choice(["-", "1."])
        items = [
            f"{marker} **{self.words(1, 2)}**: {self.sentence()}" for _ in range(self._random.randint(2, 5))
        ]
        return "\n".join(
            item + f"\n   - {self.words(4, 9)}" * (self._random.random() < 0.2) for item in items
        )

    def _code(self) -> str:
        language, program = self._random.choice(list(_PROGRAMS.items()))
        pieces = (
            program.format(*(self._name() for _ in range(4)), self._random.randrange(500))
            for _ in range(self._random.randint(1, 5))
        )
        return f"```{language}\n" + "\n\n".join(pieces) + "\n```"

    def _table(self) -> str:
        rows = [" | ".join(self.words(1, 3) for _ in range(3)) for _ in range(self._random.randint(3, 7))]
        return "\n".join(f"| {row} |" for row in [rows[0], "--- | --- | ---:", *rows[1:]])

    def _formula(self) -> str:
        numbers = (self._random.randint(2, 99) for _ in range(3))
        return f"\\[\n{self._random.choice(_FORMULAS).format(*numbers)}\n\\]"
