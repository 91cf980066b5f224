"""Cell accuracy on pictures of tables: menus, timetables, fees and bus stops, typeset and then spoiled.

A cell is right if it stands in its own row and column with exactly its letters, spaces aside.
A figure is a cell with a digit. It is asserted wrongly if its digits differ and it is not marked unsure.
"""

import argparse
import io
import itertools
import json
import re
import resource
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
import pypdfium2
import typst
from PIL import Image, ImageFilter

from apps.documents.parsers.child import read

Rows = list[list[str]]
WEEKDAYS = ["월", "화", "수", "목", "금"]
DISHES = "현미밥 잡곡밥 카레라이스 된장찌개 미역국 갈비탕 어묵국 제육볶음 닭강정 고등어구이 계란말이 잡채 배추김치 깍두기 시금치나물 요구르트 사과 떡볶이 돈가스 콩나물무침"
LESSONS = "국어 수학 영어 과학 사회 역사 도덕 체육 음악 미술 정보 한문 진로 동아리"
COURSES = "로봇과학 바둑 방송댄스 창의수학 독서논술 배드민턴 바이올린 생명과학 요리교실 한자 축구 원어민영어"
STOPS = "시청 중앙시장 우체국 도서관 은행사거리 체육공원 주민센터 터미널 호수마을 보건소"
STYLES = {
    "grid": "stroke: 0.6pt",
    "shaded": "stroke: 0.5pt + luma(170), fill: (_, y) => if y == 0 { rgb(215, 228, 245) }",
    "dark header": "stroke: 0.5pt + luma(90), fill: (_, y) => if y == 0 { rgb(30, 60, 120) }",
    "open sides": "stroke: (x, _) => (top: 0.5pt, bottom: 0.5pt, left: if x > 0 { 0.5pt })",
    "rules across": "stroke: (x: none, y: 0.5pt)",
    "no rules": "stroke: none",
}
CONDITIONS = ("rendered", "screenshot", "skewed", "photographed")


def menu(random: Random) -> Rows:
    month, first = random.randint(3, 12), random.randint(1, 24)
    header = ["구분", *(f"{month}월 {first + at}일({day})" for at, day in enumerate(WEEKDAYS))]
    meals = [
        [meal, *("\n".join(random.sample(DISHES.split(), 3)) for _ in WEEKDAYS)]
        for meal in ("중식", "석식")
    ]
    return [header, *meals, ["열량", *(str(random.randint(550, 899)) for _ in WEEKDAYS)]]


def timetable(random: Random) -> Rows:
    rows = [
        [
            f"{period}교시",
            f"{8 + period:02}:{random.randrange(0, 60, 5):02}",
            *random.sample(LESSONS.split(), 5),
        ]
        for period in range(1, 7)
    ]
    return [["교시", "시간", *WEEKDAYS], *rows]


def fees(random: Random) -> Rows:
    rows = [
        [
            course,
            f"{random.randint(1, 6)}학년",
            f"{random.randint(8, 30)}명",
            f"{500 * random.randint(40, 700):,}원",
            f"{100 * random.randint(30, 400):,}",
        ]
        for course in random.sample(COURSES.split(), 7)
    ]
    return [["강좌", "대상", "정원", "수강료", "재료비"], *rows]


def buses(random: Random) -> Rows:
    rows = [
        [str(number), stop, *(f"{hour:02}:{random.randint(0, 59):02}" for hour in (7, 16))]
        for number, stop in enumerate(random.sample(STOPS.split(), 7), 1)
    ]
    return [["순번", "정류장", "등교", "하교"], *rows]


def typeset(rows: Rows, style: str, font: str, size: int) -> bytes:
    colour = "white" if style == "dark header" else "black"
    source = f"""
#set page(width: 21cm, height: 16cm, margin: 1.5cm)
#set text(font: "{font}", size: {size}pt, lang: "ko")
#show table.cell.where(y: 0): set text({colour}, weight: "bold")
#align(center, text(16pt)[학교 생활 안내])
아래 표를 살펴보시고 궁금한 점은 학교로 물어보시기 바랍니다.
#table(columns: (1fr,) * {len(rows[0])}, align: center + horizon, inset: (x: 3pt, y: 8pt), {STYLES[style]},
  {", ".join(json.dumps(cell, ensure_ascii=False) for row in rows for cell in row)})
※ 학교 사정에 따라 바뀔 수 있습니다."""
    pdf: bytes = typst.compile(
        source.encode(), font_paths=typst.Fonts(font_paths=[str(Path(sys.prefix) / "fonts")])
    )
    return pdf


def pictured(pdf: bytes, condition: str, random: Random) -> bytes:
    dots = {"screenshot": 110, "photographed": 240}.get(condition, 200)
    page = pypdfium2.PdfDocument(pdf)[0].render(dots / 72).to_pil().convert("RGB")
    file = io.BytesIO()
    if condition in ("rendered", "screenshot"):
        page.save(file, "PNG")
        return file.getvalue()
    angle = random.choice([-1, 1]) * random.uniform(1, 4)
    ground = (255, 255, 255) if condition == "skewed" else (90, 70, 50)
    page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=ground)
    light = np.ones((1, page.width, 1))
    if condition == "photographed":
        tilt = [random.uniform(-0.07, 0.07) / side for side in page.size]
        mapping = (1.08, 0, -0.04 * page.width, 0, 1.08, -0.04 * page.height, *tilt)
        page = page.transform(
            page.size,
            Image.Transform.PERSPECTIVE,
            mapping,
            Image.Resampling.BICUBIC,
            fillcolor=ground,
        )
        light = np.linspace(0.55, 0.92, page.width).reshape(light.shape)
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.9))) * light
    pixels += np.random.default_rng(random.randrange(2**32)).normal(0, 5, (*pixels.shape[:2], 1))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=70)
    return file.getvalue()


def scored(rows: Rows, content: bytes) -> Counter[str]:
    found: dict[tuple[int, int], str] = {}
    unsure: set[tuple[int, int]] = set()
    before = 0
    for piece in read(content, "표").pieces:
        if piece.table and len(piece.table[0]) == len(rows[0]):
            places = [0, *range(before + 1, before + len(piece.table))]
            for at, row in zip(places, piece.table, strict=True):
                found |= {(at, column): cell for column, cell in enumerate(row)}
            unsure |= {
                (places[at], column) for at, column in (piece.layout or {}).get("unsure", [])
            }
            before += len(piece.table) - 1
    counts = Counter(tables=1, grids=before == len(rows) - 1)
    for place in itertools.product(range(len(rows)), range(len(rows[0]))):
        truth, cell = rows[place[0]][place[1]], found.get(place, "")
        counts.update(cells=1, right=_letters(cell, truth) == _letters(truth, truth))
        if digits := re.findall(r"\d", truth):
            is_wrong = re.findall(r"\d", cell) != digits
            counts.update(figures=1, unsure=place in unsure, exact=not is_wrong)
            counts.update(asserted=is_wrong and bool(cell) and place not in unsure)
    return counts


def _letters(cell: str, truth: str) -> str:
    """A list's line breaks may have become commas."""
    return re.sub(r"[\s,]" if "\n" in truth else r"\s", "", cell)


def _cpu_seconds() -> float:
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in used)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--fonts", nargs="+", default=["Noto Sans CJK KR"])
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for table, style in itertools.product((menu, timetable, fees, buses), STYLES):
        rows = table(random)
        pdf = typeset(rows, style, random.choice(arguments.fonts), random.randint(9, 12))
        totals["PDF with text"].update(scored(rows, pdf))
        for condition in CONDITIONS:
            content, start = pictured(pdf, condition, random), _cpu_seconds()
            counts = scored(rows, content)
            counts["milliseconds"] = round(1000 * (_cpu_seconds() - start))
            totals[condition].update(counts)
            totals[f"pictures, {style}"].update(counts)
    for name, n in sorted(totals.items()):
        print(
            f"{name:24} grids {n['grids']}/{n['tables']}, cells {n['right'] / n['cells']:.3f} of {n['cells']},"
            f" figures exact {n['exact'] / n['figures']:.3f}, unsure {n['unsure'] / n['figures']:.3f},"
            f" asserted wrongly {n['asserted']}/{n['figures']}, {n['milliseconds'] / n['tables'] / 1000:.1f} s each"
        )


if __name__ == "__main__":
    main()
