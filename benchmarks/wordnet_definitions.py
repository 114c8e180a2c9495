"""Print WordNet's nouns as a table of definitions for MAPEX, each with its first sense."""

import argparse
from pathlib import Path

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="WordNet 3.0's dict folder, with index.noun and data.noun")
    folder = parser.parse_args().folder
    index, data = (
        [line for line in (folder / name).read_text().splitlines() if line[0] != " "]
        for name in ("index.noun", "data.noun")
    )
    glosses = {line[:8]: line.partition(" | ")[2].partition(";")[0].replace('"', "").strip() for line in data}
    print("term\tdefinition")
    for fields in map(str.split, index):
        print(fields[0].replace("_", " "), glosses[fields[-int(fields[2])]], sep="\t")
