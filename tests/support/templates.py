"""The grammar of random programs.

In a template, a small letter in angle brackets is any expression of a kind, and a capital is a variable of that kind.

    i  an integer      f  a float      c  a complex number    n  an integer or a float   b  a condition
    k  a small integer s  a string     t  a tuple of integers l  a list of them          r  a list of such lists
    d  a dict of them  e  a set        z  a frozenset         q  a deque                 m  a dict of lists, by strings
    u  a Counter       o  a `Cell`     p  a `Point`           g  an iterator             v  a value of any class
    h  a function      y  any iterable x  a statement         a  an array of NumPy's
"""

EXPRESSIONS = {
    "i": """<i> + <i> ; <i> - <i> ; <i> * <k> ; <i> * <i> ; <i> // <i> ; <i> % <i> ; <i> & <i> ; <i> | <i> ; <i> ^ <i>
        <i> >> <i> % 200 ; <i> << <k> ; 1 << <i> % 150 ; <i> ** abs(<k>) ; -<i> ; ~int(<i>) ; abs(<i>) ; min(<i>, <i>)
        max(<i>, <i>, <i>) ; int(<b>) ; <b> + <i> ; <i> if <b> else <i> ; <i> or <i> ; <i> and <i>
        int(<i>).bit_count() ; int(<i>).bit_length() ; round(<f>) ; int(<f>) ; math.gcd(<i>, <i>) ; math.isqrt(<i>)
        math.floor(<n>) ; math.comb(<k> + 3, <k>) ; math.prod(<y>) ; pow(<i>, <k>, <i>) ; len(<t>) ; len(<s>) ; len(<d>)
        len(<e>) ; len(<q>) ; sum(<y>) ; max(<y>) ; min(<y>, default=<i>, key=<h>) ; <t>[<k>] ; <l>[<k>] ; <q>[<k>]
        <r>[<k>][<k>] ; <t>.count(<i>) ; <l>.index(<i>) ; <d>[<k>] ; <d>.get(<i>, <i>) ; <d>.setdefault(<k>, <i>)
        <D>.pop(<k>, <i>) ; <u>[<k>] ; <u>.total() ; <L>.pop() ; <Q>.popleft() ; heapq.heappop(<L>) ; <o>.size
        <o>.bump(<k>) ; <p>.x ; <p>.norm ; next(<g>) ; next(<G>, <i>) ; <h>(<i>) ; ord(<s>[<k>]) ; <s>.find(<s>)
        <s>.count(<s>) ; int(str(<i>)[:4]) ; bisect.bisect(sorted(<y>), <i>) ; functools.reduce(operator.xor, <y>)
        fold(<t>) ; ways(<k> + 3, <k>) ; TABLE[<k>, <k>] ; kind(<v>) ; Turn(<k>).value ; divmod(<i>, <i>)[<k>]
        late ; min(<e>) ; int(<a>[<k>] + <k>) ; int(<a>[0] * <a>[<k>]) ; int(<a>.sum())""",
    "b": """<i> < <i> ; <n> <= <n> ; <i> == <i> ; <n> != <n> ; <i> < <i> <= <i> ; not <v> ; <b> and <b> ; <b> or <b>
        <i> in <y> ; <i> not in <t> ; <n> in <d> ; <n> in <e> ; <s> in <s> ; <s> in <m> ; <t> < <t> ; <l> >= <l>
        <s> <= <s> ; <s> == <s> ; <v> == <v> ; <d> == <d> ; <e> <= <z> ; <e> == <z> ; <q> == <q> ; <p> < <p>
        <c> == <n> ; <L> is <L> ; <o> is <o> ; <o>.link is None ; <v> is None ; isinstance(<v>, (tuple, str))
        all(w != <i> for w in <y>) ; any(map(<h>, <y>)) ; <s>.startswith(<s>) ; <s>.isdigit() ; <e>.isdisjoint(<y>)
        (<k>, <k>) in TABLE ; <p> in {<p>: 0} ; <z> in {<z>, <z>} ; <l> in <r> ; <i> in range(<k>, 9, 2)
        bool(<a>[<k>] < <n>)""",
    "f": """<f> + <n> ; <n> - <f> ; <f> * <n> ; <n> / <n> ; <f> // <n> ; <n> % <f> ; <f> ** <k> ; -<f> ; abs(<f>)
        float(<i>) ; math.sqrt(<n>) ; math.log(<n>) ; math.hypot(<n>, <n>) ; <f> if <b> else <f> ; <c>.real ; abs(<c>)
        sum((w / 3 for w in <y>), 0.0)""",
    "c": "<c> + <c> ; <c> * <c> ; <n> - <c> ; <c> * 1j ; <c> / <c> ; -<c> ; <c>.conjugate() ; complex(<n>, <n>)",
    "n": "<i> ; <f> ; max(<i>, <f>) ; <i> if <b> else <f>",
    "s": """'' ; 'b' ; 'é马' ; <s> + <s> ; <s> * <k> ; <s>[<k>] ; <s>[<k>:<k>] ; <s>[::-1] ; <s>.replace(<s>, <s>)
        <s>.strip(<s>) ; <s>.join(<s>.split(<s>)) ; ''.join(sorted(<s>)) ; <s>.partition(<s>)[<k>] ; str(<i>)
        chr(97 + <i> % 3) ; f'{<I>}:{<S>}' ; f'{<I>:03d}{<S>:>4}' ; bin(<i>) ; max(<s>, <s>) ; <s> or <s>
        min(<m>) ; Turn(<k>).name""",
    "t": """() ; (<i>,) ; (<i>, <i>) ; <t> + <t> ; (*<y>, <i>) ; <t>[<k>:] ; <t>[<k>:<k>:<k>] ; <t> * <k> ; tuple(<y>)
        <t> if <b> else <t> ; max(<t>, <t>) ; <D>.popitem() ; divmod(<i>, 7) ; max(zip(<y>, <y>)) ; min(<d>.items())
        next(itertools.permutations(<t>)) ; max(itertools.product(<t>, repeat=2))""",
    "l": """[] ; [<i>, <i>] ; [<i>] * <k> ; list(<y>) ; <l> + <l> ; <l>[<k>:<k>] ; <l>[::-1] ; <l>.copy() ; sorted(<e>)
        [w - <i> for w in <y> if <b>] ; sorted(<y>, key=<h>, reverse=<b>) ; <r>[<k>] ; <m>[<s>] ; <o>.items
        <l> if <b> else <l> ; <l> or <l> ; heapq.nsmallest(<k>, <y>) ; [w + j for w in <t> for j in range(w % 3)]
        [each(<k>) for each in [lambda j: j + w for w in <t>]]""",
    "r": """[<l>, <l>] ; [<l>] * 2 ; [list(row) for row in zip(*<r>)] ; copy.deepcopy(<r>) ; <r>[<k>:] ; sorted(<r>)
        list(<m>.values()) ; [list(run) for _, run in itertools.groupby(<y>, <h>)]""",
    "d": """{} ; {<i>: <i>, <k>: <i>} ; {1: <i>, 2: <i>} ; {**<d>, <k>: <i>} ; dict(<d>) ; <d> | <d> ; <d>.copy()
        {w % 5: w for w in <y>} ; dict(zip(<y>, <y>)) ; dict.fromkeys(<y>, <i>) ; dict(enumerate(<y>)) ; dict(<u>)
        collections.OrderedDict(<d>) ; collections.defaultdict(int, <d>)""",
    "e": """set() ; {<i>, <k>} ; set(<y>) ; {w % 4 for w in <y>} ; <e> | <z> ; <e> & <e> ; <e> - {<i>} ; <e> ^ <e>
        <e>.union(<y>) ; <e>.copy() ; <d>.keys() - <e>""",
    "z": "frozenset(<y>) ; <z> | {<i>} ; <z> - <e> ; <z> & <z> ; <z>.difference(<y>)",
    "q": "collections.deque(<y>) ; collections.deque(<y>, 3) ; <q>.copy() ; <q> + <q>",
    "m": "{<s>: <l>} ; collections.defaultdict(list, <m>) ; {**<m>, <s>: <l>} ; copy.deepcopy(<m>) ; dict(ab=<l>)",
    "u": "collections.Counter(<y>) ; <u> + <u> ; <u> - <u> ; <u> & <u> ; <u>.copy()",
    "o": "Cell(<i>, <l>) ; Double(<k>, <l>) ; copy.copy(<o>) ; copy.deepcopy(<o>) ; <o>.link or <o>",
    "p": "Point(<i>, <i>) ; Point(y=<k>, x=<i>) ; <p> + <p> ; dataclasses.replace(<p>, y=<i>) ; min(<p>, <p>)",
    "g": """iter(<y>) ; (w * <k> for w in <y> if w != <i>) ; twice(<y>) ; map(<h>, <y>) ; filter(<h>, <y>)
        reversed(<l>) ; itertools.chain(<y>, <y>) ; itertools.islice(<y>, <k>) ; itertools.accumulate(<y>)
        (w - j for w, j in itertools.combinations(<t>, 2)) ; (w ^ j for w, j in enumerate(<y>, <k>)) ; flat(<t>)
        itertools.takewhile(<h>, <y>) ; itertools.chain.from_iterable(<r>)""",
    "a": "<a>[<k>:] ; <a>[::-1] ; <a>.copy()",
    "y": "<t> ; <t> ; <l> ; <l> ; <g> ; <q> ; <d> ; <d>.values() ; sorted(<z>) ; <e> ; range(<k>, <k> + 3)",
    "h": """abs ; operator.neg ; lambda j: j % 3 ; lambda j: j - <I> ; lambda j, by=<k>: j * by ; <o>.bump
        functools.partial(max, <i>) ; <h> if <b> else <h> ; <t>.count ; functools.cache(lambda j: <O>.bump(j % 2))""",
    "v": "None ; <i> ; <f> ; <s> ; <t> ; <l> ; <p> ; <v> if <b> else <v> ; <d>.get(<k>) ; (<i>, <s>) ; Turn(<k>)",
    "x": """<I> = <i> ; <I> += <i> ; <I>, <I> = <I>, <i> ; <I>, <I> = <t> ; <I>, *<L> = <y> ; late = <i> ; <F> = <n>
        <F> *= <n> ; <C> = <c> ; <S> = <s>[:12] ; <S> += <s>[:2] ; <T> = <t>[:5] ; <T> += (<k>,) ; <V> = <v>
        <L> = <l> ; <L> = <L> ; <L> += <t> ; <l>.append(<i>) ; <l>[<k>] = <i> ; <l>[<k>] -= <i> ; del <l>[<k>]
        <L>[<k>:<k>] = <y> ; <L>.insert(<k>, <i>) ; <L>.remove(<k>) ; <l>.sort() ; <l>.reverse() ; <R> = <r>
        <R>.append(<l>) ; <R>[<k>] = <l> ; heapq.heappush(<L>, <i>) ; heapq.heapify(<L>) ; bisect.insort(<L>, <i>)
        <D> = <d> ; <D>[<i>] = <i> ; <D>[<k>] += <i> ; del <D>[<k>] ; <D>.update(<d>) ; <D> |= <d> ; <M> = <m>
        <M>.setdefault(<s>, []).append(<i>) ; <M>[<s>] = <l> ; <E> = <e> ; <E>.add(<i>) ; <E>.discard(<k>)
        <E>.remove(<k>) ; <E> |= <z> ; <E> -= <e> ; <Z> = <z> ; <Q> = <q> ; <Q>.append(<i>) ; <Q>.appendleft(<i>)
        <Q>.rotate(<k>) ; <U>[<k>] += <i> ; <U>.update(<y>) ; <U> = <u> ; <O> = <o> ; <o>.size += <i> ; <O>.items = <l>
        <O>.link = Cell(<i>, <l>) ; <P> = <p> ; <G> = <g> ; <H> = <h> ; assert <b> ; <a>[<k>] = <i> ; <A>[1] -= <k>""",
}

# `<body>` is a block, `<loop>` is one that may break off, and `<error>` is a class of exceptions.
COMPOUNDS = [
    "if <b>:\n<body>",
    "if <b>:\n<body>\nelse:\n<body>",
    "for <I> in tuple(<y>)[:4]:\n<loop>",
    "for <I> in twice(<y>):\n<loop>\nelse:\n<body>",
    "for <I>, <I> in zip(<y>, range(3)):\n<loop>",
    "while (turns := turns + 1) < 5 and <b>:\n<loop>",
    "try:\n<body>\nexcept <error>:\n<body>",
    "try:\n<body>\nexcept <error>:\n    <x>\nelse:\n    <x>\nfinally:\n    <x>",
    "match <v>:\n  case int(<I>) if <b>:\n<body>\n  case [int(a), *_] | Point(a, 1):\n<body>",
    "match <k>, <t>:\n  case 0 | 1, (<I>, _):\n<body>\n  case _, (*<L>, <I>):\n<body>",
    "match <v>:\n  case 'b' | None:\n<body>\n  case float(x) if <b>:\n<body>",
    "match <d>:\n  case {1: <I>}:\n<body>",
    "def inner(j):\n    nonlocal a\n    a += j\n    return <i>\nb = inner(<k>) + inner(<k>)",
    "def each(j):\n    for w in range(j):\n        yield <i>\nfor <I> in each(<k>):\n<loop>",
]
ERRORS = ["LookupError", "IndexError", "KeyError", "(ValueError, ArithmeticError)", "StopIteration", "Exception"]

# The first value of each variable, from the parameters or the two below it.
VARIABLES = {
    "I": {"a": "a", "b": "b"},
    "F": {"x": "x"},
    "S": {"s": "s"},
    "T": {"t": "t"},
    "L": {"xs": "[b, 1, 2]", "ys": "list(t)"},
    "A": {"row": "ROW.copy()"},
    "C": {"c": "complex(x, 2)"},
    "R": {"rows": "[[a, 1], list(t)]"},
    "D": {"d": "{0: a, 1: 5, -2: b}"},
    "E": {"e": "{0, 2, b}"},
    "Z": {"z": "frozenset(t)"},
    "Q": {"q": "collections.deque(t)"},
    "M": {"m": "{s: [a], 'b': []}"},
    "U": {"u": "collections.Counter(t)"},
    "O": {"o": "Cell(a, [3])"},
    "P": {"p": "Point(b, 1)"},
    "G": {"g": "iter(t)"},
    "H": {"h": "abs"},
    "V": {"v": "s if a % 2 else t"},
}

SHARED = """
import bisect, copy, heapq, operator

TABLE = {(row, column): row * column for row in range(-3, 4) for column in range(-2, 5)}
ROW = np.array([1, 100, 0, 7])
Turn = enum.Enum("Turn", {f"T{number + 3}": number for number in range(-3, 4)})

@dataclasses.dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int

    @property
    def norm(self):
        return abs(self.x) + abs(self.y)

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

class Cell:
    link = None

    def __init__(self, size, items):
        self.size, self.items = size, items

    def bump(self, step):
        self.size += step
        return self.size

class Double(Cell):
    def bump(self, step):
        return super().bump(2 * step)

def fold(items):
    return (items[0] + 3 * fold(items[1:])) % 1009 if items else 1

@functools.lru_cache(5)
def ways(n, step):
    return ways(n - 1, step) + ways(n - 2, step) if n > 1 else step

def twice(items):
    for _, item in zip(range(3), items):
        yield item
        if item % 2:
            yield -item

def flat(items):
    if items:
        yield from flat(items[1:])
        yield items[0]

def kind(value):
    match value:
        case int() | float():
            return 0
        case str(text):
            return len(text)
        case (_, *rest):
            return len(rest)
    return -1
"""
