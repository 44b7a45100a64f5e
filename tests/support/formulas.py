"""LaTeX as chat models write it, and as nobody should."""

from pathlib import Path

from hypothesis import strategies as st

FORMULAS = (Path(__file__).parents[1] / "markup" / "cases" / "formulas.txt").read_text("utf-8").splitlines()

_ATOMS = r"""
    x 2 3.5 + - = , ; ( ) [ ] | ' / < " # . ! & \\ \{ \} \| \, \! \quad \alpha \infty \sum \int \lim \sin
    \to \cdots \big( \Big| \bf \displaystyle \over \choose \limits \hline é 速 ا 🪁 {}
"""
_WRAPPERS = r"""
    {%s} ^{%s} _{%s} \sqrt{%s} \sqrt[%s]x \frac{%s}{y} \frac{y}{%s} \hat{%s} \overline{%s} \not{%s}
    \underbrace{%s} \mathbb{%s} \mathrm{%s} \text{%s} \boxed{%s} \cancel{%s} \operatorname{%s} \mathrel{%s}
    \left(%s\right. \left.%s\middle|\right\} \xrightarrow{%s} \overset{%s}= \phantom{%s} \ce{%s} \color{red}%s
    \begin{pmatrix}%s\end{pmatrix} \begin{cases}%s\end{cases} \begin{aligned}%s\end{aligned}
"""


def _rows(items):
    return st.lists(items, max_size=5).map(" ".join)


any_latex = _rows(
    st.recursive(
        st.sampled_from(_ATOMS.split()),
        lambda inner: st.builds(
            str.__mod__, st.sampled_from(_WRAPPERS.split()), _rows(inner).map(" {} ".format)
        ),
        max_leaves=8,
    )
)
