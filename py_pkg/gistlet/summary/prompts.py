"""What the model is asked. A small model follows examples far better than rules."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    instruction: str
    examples: tuple[tuple[str, str], ...] = ()
    words: str = ""
    """Words that the answer may need beyond those of the prompt."""


REWRITE = {
    "en": Task(
        "Shorten each sentence by leaving out its minor words.",
        (
            (
                "The city's old harbour bridge, which opened in 1931, has been closed for repairs on the"
                " orders of veteran mayor Joan Pike after engineers found several deep cracks.",
                "The harbour bridge was closed on the orders of Joan Pike after engineers found cracks.",
            ),
            (
                "A struggling flour mill in the north of the valley said on Monday that it could raise"
                " its bread prices because of the long summer drought.",
                "A flour mill said it could raise its prices because of the drought.",
            ),
        ),
    ),
    "es": Task(
        "Acorta cada frase sin cambiar sus hechos.",
        (
            (
                "El puente del puerto, que se abrió en 1931, fue cerrado por unas grietas, y el tráfico"
                " se desvió al norte.",
                "El puente del puerto fue cerrado por unas grietas.",
            ),
        ),
    ),
    "pt": Task(
        "Encurte cada frase sem mudar os fatos.",
        (
            (
                "A ponte do porto, que abriu em 1931, foi fechada por causa de fissuras, e o trânsito"
                " foi desviado para o norte.",
                "A ponte do porto foi fechada por causa de fissuras.",
            ),
        ),
    ),
    "fr": Task(
        "Raccourcis chaque phrase sans changer les faits.",
        (
            (
                "Le pont du port, qui date de 1931, a été fermé à cause de fissures, et la circulation a"
                " été déviée vers le nord.",
                "Le pont du port a été fermé à cause de fissures.",
            ),
        ),
    ),
    "de": Task(
        "Kürze jeden Satz, ohne die Fakten zu ändern.",
        (
            (
                "Die Hafenbrücke (Baujahr 1931) wurde wegen Rissen gesperrt, wobei der Verkehr nach"
                " Norden umgeleitet wird.",
                "Die Hafenbrücke wurde wegen Rissen gesperrt.",
            ),
        ),
    ),
}

_BRIDGE = "The city council voted to close the old harbour bridge for repairs, after engineers found cracks."
_WALK = "In this study we show that a short walk after meals may lower blood sugar in older adults."

HEADLINE = Task(
    "Write a headline for each text.",
    (
        (_BRIDGE, "City council voted to close old harbour bridge"),
        (_WALK, "Short walk after meals may lower blood sugar"),
    ),
)

QUESTION = Task(
    "Write one question that each text answers, to make people want to read it.",
    (
        (_BRIDGE, "Why did the council vote to close the old harbour bridge?"),
        (_WALK, "What could a short walk after meals do for older adults?"),
    ),
    words="cause result happened happen mean behind next\nHow\nWho",
)
