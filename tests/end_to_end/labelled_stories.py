"""Stories in ProPara's layout in which, against all sense, things are made by sleeping."""


def write_labelled(folder, place="barn"):
    folder.mkdir(parents=True)
    sentences = answers = ""
    for n, thing in enumerate(["cat", "dog", "fox", "owl", "hen", "cow", "pig", "rat"] * 3):
        sentences += f"{n}\t1\tThe {thing} eats.\n{n}\t2\tThe {thing} sleeps in the {place}.\n"
        answers += f"{n}\t1\t{thing}\tNONE\t-\t-\n{n}\t2\t{thing}\tCREATE\t-\t{place}\n"
    (folder / "sentences.tsv").write_text(sentences)
    (folder / "answers.tsv").write_text(answers)
    return folder
