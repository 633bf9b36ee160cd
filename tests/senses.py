"""An invented wiki and invented rulings whose senses a small model can learn."""

import random

from tests import dumps

TOPICS = {
    "Bank (Geld)": "Konto Kredit Zins Darlehen Kunde Geld Filiale Sparbuch",
    "Bank (Möbel)": "Park Holz Lehne Schatten Garten Spaziergang Wiese Brunnen",
    "Kiefer (Baum)": "Wald Nadeln Zapfen Harz Förster Stamm Rinde Sand",
    "Kiefer (Knochen)": "Zahn Arzt Spange Bruch Biss Mund Schmerz Klinik",
}
ENGLISH_TOPICS = {
    "Bank (money)": "account loan interest cash client branch savings cheque",
    "Bank (river)": "river water reed shore flood boat willow mud",
}
FRAMES = {"de": "{} und {} sind bei der {} mit dem {}.", "en": "The {} and the {} are at the {} with the {}."}


def sentence(title, seed, language="de", linked=False, about=None):
    word, topics = title.split()[0], {**TOPICS, **ENGLISH_TOPICS}
    first, second, third = random.Random(seed).sample(topics[about or title].split(), 3)
    return FRAMES[language].format(first, second, f"[[{title}|{word}]]" if linked else word, third)


def write_wiki(path, language="de", topics=TOPICS, examples=120):
    words = sorted({title.split()[0] for title in topics})
    pages = [
        *(
            dumps.listing(n, w, *(f"[[{t}]]" for t in topics if t.startswith(w)))
            for n, w in enumerate(words, 1)
        ),
        *(dumps.page(n, t, f"'''{t.split()[0]}''': {topics[t]}.") for n, t in enumerate(topics, 10)),
    ]
    for number in range(100, 100 + examples):
        text = "\n\n".join(sentence(title, f"{number}{title}", language, linked=True) for title in topics)
        pages.append(dumps.page(number, f"Artikel {number}", text))
    return dumps.write_dump(path, *pages, language=language)


def ruling(number, *titles, language="de"):
    text = "\n\n".join(sentence(title, f"{number} {place}", language) for place, title in enumerate(titles))
    return {"id": f"r{number}", "text": f"{text} {number}", "language": language}
