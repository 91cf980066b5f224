"""The same facts, laid out in the ways that schools and academies lay them out.

A layout is a function from a random source to a `Laid`. A merged cell is written once, and
`LEFT` and `UP` stand in the places that it also covers.
"""

import calendar
from dataclasses import dataclass, field

LEFT, UP = "<", "^"
WEEKDAYS = "월화수목금"
GROUPS = [
    ["초등부", "중등부", "고등부"],
    ["1학년", "2학년", "3학년"],
    ["햇살관", "별빛관", "누리관"],
]
ITEMS = ["바이올린", "창의 수학", "탁구", "한자", "독서 논술", "도예", "드론", "합창", "요가"]
KEYS = [("구분", "강좌"), ("대상", "프로그램"), ("소속", "동아리"), ("어디", "무엇")]
DISHES = ["보리밥", "미역국", "닭갈비", "잡채", "깍두기", "카레", "어묵탕", "귤", "만두", "호박전"]
EVENTS = ["개학식", "학부모 총회", "3학년 수련회", "재량휴업일", "영어 듣기평가", "체육대회"]


@dataclass
class Laid:
    rows: list[list[str]]
    facts: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    """Each value, which stands once in the grid, with the labels that it must carry."""
    rivals: list[set[str]] = field(default_factory=list)
    """Labels that exclude each other: a value must carry none but its own."""

    def grid(self, merged=True):
        """Rows and merges. Without `merged`, what saving as CSV leaves."""
        width = max(map(len, self.rows))
        rows = [row + [""] * (width - len(row)) for row in self.rows]
        merges = []
        for top, row in enumerate(rows):
            for left, cell in enumerate(row):
                across = down = 1
                while left + across < width and row[left + across] == LEFT:
                    across += 1
                while top + down < len(rows) and rows[top + down][left] == UP:
                    down += 1
                if cell not in (LEFT, UP) and across * down > 1:
                    merges.append((top, left, down, across))
        plain = [["" if cell in (LEFT, UP) else cell for cell in row] for row in rows]
        return plain, merges if merged else []


def amounts(random):
    shape = random.choice(["{:,}원", "{:,}", "{}"])
    return (shape.format(1000 * n) for n in random.sample(range(11, 999), 200))


def records(random):
    groups = random.choice(GROUPS)[: random.randint(2, 3)]
    items = iter(random.sample(ITEMS, len(ITEMS)))
    return [(group, [next(items) for _ in range(random.randint(2, 3))]) for group in groups]


def fee_header(random, keys):
    """The header's rows, and the labels of each column of amounts."""
    down = [UP] * len(keys)
    match random.choice(["one", "units", "two", "two and one", "three", "numbers"]):
        case "one":
            names = random.choice([["수강료", "재료비"], ["봄", "가을"], ["1월", "2월", "3월"]])
            return [[*keys, *names]], [(name,) for name in names]
        case "units":
            unit = random.choice(["(천원)", "(원)", "원"])
            rows = [
                [*keys, "수강료", "재료비"],
                [*random.choice([down, [""] * len(keys)]), unit, unit],
            ]
            return rows, [("수강료", unit), ("재료비", unit)]
        case "two":
            rows = [[*keys, "영어", LEFT, "국어", LEFT], [*down, *["주 2회", "주 3회"] * 2]]
            return rows, [(a, b) for a in ("영어", "국어") for b in ("주 2회", "주 3회")]
        case "two and one":
            rows = [[*keys, "부담금", LEFT, "보증금"], [*down, "재원생", "신규생", UP]]
            return rows, [("부담금", "재원생"), ("부담금", "신규생"), ("보증금",)]
        case "numbers":
            rows = [[*keys, "납부 회차", LEFT, LEFT], [*down, "1", "2", "3"]]
            return rows, [(f"납부 회차 {n}",) for n in "123"]
    rows = [
        [*keys, "1학기", LEFT, LEFT, LEFT],
        [*down, "영어", LEFT, "국어", LEFT],
        [*down, *["오전", "오후"] * 2],
    ]
    return rows, [("1학기", a, b) for a in ("영어", "국어") for b in ("오전", "오후")]


def fees(random, money=None):
    money, groups, keys = money or amounts(random), records(random), random.choice(KEYS)
    way = random.choice(["repeated", "merged", "ditto", "band", "marked band", "titled blocks"])
    beside = way in ("repeated", "merged", "ditto")
    head, columns = fee_header(random, keys if beside else keys[1:])
    laid, width = Laid([] if way == "titled blocks" else list(head)), len(head[0])
    gap = [[]] * random.randint(0, 1)
    for group, items in groups:
        if way == "titled blocks":
            laid.rows += [*gap, [f"{random.choice('■□')} {group}"], *head]
        elif not beside:
            laid.rows.append([f"[{group}]" if "marked" in way else group, *[LEFT] * (width - 1)])
        for at, item in enumerate(items):
            values = [next(money) for _ in columns]
            again = {"repeated": group, "merged": UP, "ditto": "〃"}.get(way)
            laid.rows.append([*([again if at else group] if beside else []), item, *values])
            laid.facts += [(v, (group, item, *c)) for v, c in zip(values, columns, strict=True)]
    laid.rivals = [set(ITEMS), {group for group, _ in groups}]
    laid.rivals += [set(level) - {"원", "(원)"} for level in zip(*columns, strict=False)]
    return laid


def transposed(random, money=None):
    money, items = money or amounts(random), random.sample(ITEMS, random.randint(2, 5))
    laid = Laid([[random.choice(["구분", "", "항목", "강좌"]), *items]], rivals=[set(ITEMS)])
    for name in ("수강료", "재료비", "보증금"):
        laid.rows.append([name, *(values := [next(money) for _ in items])])
        laid.facts += [(value, (name, item)) for value, item in zip(values, items, strict=True)]
    return laid


def goods(random, money=None):
    money = money or amounts(random)
    names = random.choice([["교재", "출판사", "가격"], ["물건", "파는 곳", "값"], ["품목", "가격"]])
    laid = Laid([names], rivals=[{names[-1], "수강료", "재료비", "봄", "가을"}])
    for item in random.sample(
        ["실내화", "체육복", "명찰", "앞치마", "리코더"], random.randint(2, 5)
    ):
        laid.rows.append([item, *["매점"] * (len(names) - 2), value := next(money)])
        laid.facts.append((value, (item, names[-1])))
    laid.rivals.append({*ITEMS, *(row[0] for row in laid.rows[1:])})
    return laid


def two_tables(random):
    money = amounts(random)
    first, second = random.choice([fees, transposed])(random, money), goods(random, money)
    both = Laid([], first.facts + second.facts, first.rivals + second.rivals)
    # Without a title of its own, it would belong to the last of several titled blocks.
    title = [["따로 사는 것"]] * (len(first.rows[0]) < 2 or random.randint(0, 1))
    if random.random() < 0.5:
        both.rows = [*first.rows, *[[]] * random.randint(1, 2), *title, *second.rows]
        return both
    left = [row for row in first.rows if row]
    if len(left[0]) == 1:
        return first
    width = max(map(len, left))
    for at in range(max(len(left), len(second.rows))):
        own, other = (rows[at] if at < len(rows) else [] for rows in (left, second.rows))
        both.rows.append([*own, *[""] * (width - len(own) + 1), *other])
    return both


def folded(random):
    """One long list, printed in two or three runs beside each other."""
    money, runs = amounts(random), random.randint(2, 3)
    gap = [""] * random.randint(0, 1)
    laid = Laid([(["강좌", "수강료", *gap] * runs)], rivals=[set(ITEMS)])
    for start in range(0, len(ITEMS), runs):
        pairs = [(item, next(money)) for item in ITEMS[start : start + runs]]
        laid.rows.append([cell for pair in pairs for cell in (*pair, *gap)])
        laid.facts += [(value, (item, "수강료")) for item, value in pairs]
    return laid


def form(random):
    pairs = random.sample(
        [
            ("행사명", "겨울 독서 캠프"),
            ("일시", "1월 12일(화) 10:00"),
            ("장소", "시립 도서관"),
            ("대상", "희망 학생"),
            ("참가비", "15,000원"),
            ("준비물", "필기구, 물통"),
            ("신청 방법", "담임에게 신청서를 냅니다."),
            ("문의", "02-000-0100"),
            ("인솔 교사", "사서 선생님"),
        ],
        random.randint(6, 9),
    )
    across = random.randint(1, 3)
    rows = [
        [c for pair in pairs[at : at + across] for c in pair] for at in range(0, len(pairs), across)
    ]
    rows[-1] += [LEFT] * (2 * across - len(rows[-1]))
    return Laid(
        rows, [(value, (label,)) for label, value in pairs], [{label for label, _ in pairs}]
    )


def month(random):
    """Weeks of menus or events under their dates."""
    number = random.randint(3, 12)
    weeks = [week[:5] for week in calendar.monthcalendar(2027, number) if any(week[:5])]
    top = random.choice(["once", "each week", "under the dates", "none"])
    spelling = random.choice(
        ["{m}월 {d}일", "{m}/{d}", "{d}일", "{m}.{d}.", *["{d}"] * (top != "none")]
    )
    meals = random.choice([[""], ["중식"], ["중식", "석식"]])
    stub, gap = bool(meals[0]), [[]] * random.randint(0, 1)
    weekdays = [*["구분"] * stub, *(day + random.choice(["", "요일"]) for day in WEEKDAYS)]
    laid = Laid([weekdays] if top == "once" else [], rivals=[set(meals)] if stub else [])
    for week in weeks:
        days = [spelling.format(m=number, d=day) if day else "" for day in week]
        dates = [*["날짜"] * stub, *days]
        laid.rows += {
            "each week": [weekdays, dates],
            "under the dates": [dates, [*["요일"] * stub, *weekdays[stub:]]],
        }.get(top, [dates])
        for meal in meals:
            marks = [f"특식{meal}{chr(0xAC00 + 28 * day)}" if day else "" for day in week]
            dishes = [mark and "\n".join([*random.sample(DISHES, 2), mark]) for mark in marks]
            laid.rows.append([*[meal] * stub, *dishes])
            for mark, day, weekday in zip(marks, days, WEEKDAYS, strict=True):
                name = day if top == "none" else f"{day}({weekday})"
                laid.facts += [(mark, (meal, name))] if mark else []
        laid.rows += gap
    return laid


def dated_cells(random):
    """A calendar with each date inside its cell, or in a narrow column beside it."""
    apart = random.random() < 0.5
    header = [cell for day in WEEKDAYS for cell in ([day, LEFT] if apart else [day])]
    weeks = [
        week[:5] for week in calendar.monthcalendar(2027, random.randint(3, 12)) if any(week[:5])
    ]
    days = [day for week in weeks for day in week if day]
    events = dict(zip(random.sample(days, len(EVENTS)), EVENTS, strict=True))
    laid = Laid([["주", *header]])
    for number, week in enumerate(weeks, 1):
        pairs = [[str(day or ""), events.get(day, "")] for day in week]
        cells = [c for pair in pairs for c in (pair if apart else ["\n".join(pair).strip()])]
        laid.rows.append([str(number), *cells])
        laid.facts += [
            (f"{day} {events[day]}", (name,))
            for day, name in zip(week, WEEKDAYS, strict=True)
            if day in events
        ]
    return laid


def months_beside(random):
    """A year's plan with a block of columns for each month."""
    laid = Laid(
        [["3월", LEFT, LEFT, "4월", LEFT, LEFT], ["일", "요일", "행사"] * 2],
        rivals=[{"3월", "4월"}],
    )
    events = iter(random.sample(EVENTS, len(EVENTS)))
    for at in range(3):
        first, second = next(events), next(events)
        laid.rows.append(
            [str(at + 11), WEEKDAYS[at], first, str(at + 21), WEEKDAYS[at + 1], second]
        )
        laid.facts += [(first, ("3월", str(at + 11))), (second, ("4월", str(at + 21)))]
    laid.rivals.append({"11", "12", "13", "21", "22", "23"})
    return laid


def timetables(random):
    classes = ["1반", "2반", "3반"][: random.randint(2, 3)]
    lessons = (f"과목{chr(0xAC00 + 28 * n)}" for n in range(200))
    way, lunch = random.choice(["stacked", "beside", "grouped"]), random.random() < 0.5
    blocks, laid = [], Laid([], rivals=[set(classes), {f"{n}교시" for n in range(1, 5)}])
    for name in classes:
        rows = []
        for period in range(1, 5):
            rows.append([f"{period}교시", *(own := [next(lessons) for _ in WEEKDAYS])])
            laid.facts += [
                (a, (name, f"{period}교시", b)) for a, b in zip(own, WEEKDAYS, strict=True)
            ]
            rows += [["점심시간", *[LEFT] * 5]] * (lunch and period == 2 and way != "grouped")
        blocks.append([[name, *[LEFT] * 5], ["교시", *WEEKDAYS], *rows])
    if way == "stacked":
        gap = [[]] * random.randint(0, 1)
        laid.rows = [row for block in blocks for row in block + gap]
    elif way == "beside":
        gap = [""] * random.randint(0, 1)
        laid.rows = [[c for row in rows for c in row + gap] for rows in zip(*blocks, strict=True)]
    else:
        laid.rows = [["반", "교시", *WEEKDAYS]]
        for name, block in zip(classes, blocks, strict=True):
            laid.rows += [[UP if at else name, *row] for at, row in enumerate(block[2:])]
    return laid


def dressed(random, laid):
    """With some of the titles, notes and margins that stand around a real table."""
    width = max(map(len, laid.rows))
    above = [
        [["2027학년도 안내", *[LEFT] * random.choice([0, width - 1])]],
        [[]],
        random.choice(
            [
                [["작성일", "2027. 2. 1."], []],
                [["담당: 행정실"]],
                [["※ 사정에 따라 바뀔 수 있습니다."]],
            ]
        ),
        [[*[""] * (width - 1), "(단위: 원)"]],
    ]
    below = [[[]], [["※ 궁금한 점은 행정실로 물어보세요."]]]
    top, bottom = (
        [row for rows in part if random.random() < 0.4 for row in rows] for part in (above, below)
    )
    margin = [""] * random.randint(0, 1)
    return Laid([margin + row for row in top + laid.rows + bottom], laid.facts, laid.rivals)


LAYOUTS = [
    fees,
    transposed,
    two_tables,
    folded,
    form,
    month,
    dated_cells,
    months_beside,
    timetables,
]
