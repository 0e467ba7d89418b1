"""Currencies, scale words and units, as tables."""

from decimal import Decimal


def _table(spec: str) -> dict[str, str]:
    """`name: spelling, spelling; name: …` as a map from each spelling to its name."""
    entries = (entry.split(":") for entry in spec.split(";"))
    return {spelling.strip(): name.strip() for name, spellings in entries for spelling in spellings.split(",")}


CURRENCY_SIGNS = _table(
    """$: $; USD: us$, usd; EUR: €, eur; GBP: £, gbp; ¥: ¥; JPY: jpy; CNY: cny, rmb; INR: ₹, inr, rs, rs.; KRW: ₩, krw;
    RUB: ₽, rub; CHF: chf; CAD: c$, ca$, cad; AUD: a$, au$, aud; NZD: nz$, nzd; HKD: hk$, hkd; SGD: s$, sgd;
    BRL: r$, brl; MXN: mxn; SEK: sek; NOK: nok; DKK: dkk; PLN: pln; ZAR: zar; AED: aed; ILS: ₪; NGN: ₦; BTC: ₿, btc"""
)
CURRENCIES = frozenset(CURRENCY_SIGNS.values()) | {"cent"}

SCALES = {
    spelling: Decimal(10) ** int(power)
    for spelling, power in _table(
        """2: hundred, 百; 3: हज़ार, हजार, thousand, thousands, k, tsd, tausend, mille, тыс, тысяч, 千, 천, ألف;
    4: 万, 萬, 만;
        5: लाख, lakh, lakhs, lac, lacs; 7: करोड़, crore, crores, cr, 千万; 8: 亿, 億, 억; 11: 千亿; 10: 百亿;
        6: million, millions, mn, mln, mil, mio, millionen, millon, millones, milhao, milhoes, milioni, milione,
    miljoen,
        млн, миллион, миллиона, миллионов, 百万, مليون;
        9: billion, billions, bn, bln, mrd, milliarde, milliarden, milliard, milliards, miliardi, miljard, bilhoes,
        mil millones, млрд, миллиард, миллиарда, миллиардов, مليار; 12: trillion, trillions, tn, trn, 兆, 万亿, 조"""
    ).items()
}
MONEY_SCALES = {"m": SCALES["mn"], "mm": SCALES["mn"], "b": SCALES["bn"], "t": SCALES["tn"]}
"""Letters that are a scale after a currency, or as a capital joined to the digits."""

CASED_UNITS = _table(
    """mW: mW; MW: MW; mWh: mWh; MWh: MWh; W: W; V: V; mV: mV; MV: MV; A: A; mA: mA; g: g; m: m; s: s; h: h; t: t;
    Mb: Mb; MB: MB, mb; Gb: Gb; GB: GB, gb; mPa: mPa; MPa: MPa; °C: C; °F: F; l: L, l; nm: nm; Nm: Nm; mm: mm; N: N;
    MB: Mi; GB: Gi; cent: p"""
)
UNITS = {s: name for s, name in CURRENCY_SIGNS.items() if s not in ("rs", "rs.", "rub")} | _table(
    """%: %, percent, per cent, pct, percentage, percentage points, percentage point, pp, ppt, prozent, pour cent,
    por ciento, pc;
    bp: bp, bps, basis points, basis point; ‰: ‰; $: dollar, dollars, bucks, ドル; USD: us dollars, 美元;
    EUR: euro, euros, 欧元;
    pound: pound, pounds; GBP: pounds sterling; JPY: yen, 円, 日元; CNY: yuan, renminbi, 元; INR: rupee, rupees;
    KRW: 원; $: 달러;
    EUR: ユーロ, 유로; JPY: 엔; CNY: 위안; %: 퍼센트; kg: 千克; km: 千米; kW: 千瓦;
    RUB: rubles, roubles, руб; CHF: francs; cent: cent, cents, ct, ¢, pence;
    km: km, kms, kilometre, kilometres, kilometer, kilometers, 公里; m: metre, metres, meter, meters, 米;
    cm: cm, centimetre, centimetres, centimeter, centimeters; mm: millimetre, millimetres, millimeter, millimeters;
    mi: mi, mile, miles; ft: ft, foot, feet; in: inch, inches; yd: yd, yard, yards; μm: μm;
    kg: kg, kgs, kilo, kilos, kilogram, kilograms, 公斤; g: gram, grams; mg: mg, milligram, milligrams;
    μg: μg, mcg, ug, microgram, micrograms; lb: lb, lbs; oz: oz, ounce, ounces; t: ton, tons, tonne, tonnes;
    l: litre, litres, liter, liters; ml: ml, millilitre, millilitres, milliliter, milliliters; gal: gal, gallon,
    gallons;
    cup: cup, cups; tbsp: tbsp, tablespoon, tablespoons; tsp: tsp, teaspoon, teaspoons;
    ms: ms, millisecond, milliseconds; s: sec, secs, second, seconds; min: min, mins, minute, minutes, minuten,
    minutos, 分钟;
    h: hr, hrs, hour, hours, stunde, stunden, heures, horas, 小时;
     day: day, days, tage, tagen, jours, dias, 天, business days, working days, calendar days, full days;
    week: wochen, semaines, semanas, wk, wks, week, weeks, full weeks; month: monate, monaten, mois, meses, 个月,
    mo, mos, month, months;
    year: jahre, jahren, ans, anos, yr, yrs, year, years;
    °C: °c, ° c, ºc, celsius, degrees celsius, degree celsius, degrees c, degrees centigrade, deg c;
    °F: °f, ° f, ºf, fahrenheit, degrees fahrenheit, degree fahrenheit, degrees f, deg f; °: °, º, degree, degrees, deg;
    km/h: km/h, kph, kmh, kmph, kilometers per hour, kilometres per hour; mph: mph, miles per hour, miles an hour;
    m/s: m/s, meters per second, metres per second; kn: knots, kt, kts; W: watt, watts; kW: kw, kilowatt, kilowatts;
    MW: megawatt, megawatts; mW: milliwatt, milliwatts; GW: gw, gigawatt, gigawatts; kWh: kwh; GWh: gwh; Wh: wh;
    V: volt, volts; kV: kv; A: amp, amps; mAh: mah; Hz: hz; kHz: khz; MHz: mhz; GHz: ghz; B: byte, bytes;
    kB: kb, kilobytes, kib;
    MB: megabytes, mib; GB: gigabyte, gigabytes, gib; TB: tb, terabyte, terabytes; Mbps: mbps; Gbps: gbps; kbps: kbps;
    MP: mp, megapixel, megapixels; px: px, pixels; fps: fps; hPa: hpa, mbar; kPa: kpa; bar: bar; psi: psi; dB: db;
    kcal: kcal, cal, calories; rpm: rpm; ppm: ppm; ppi: ppi; hp: hp; cc: cc; IU: iu; mmHg: mmhg; m²: m², m2, sq m,
    sqm, square metres, square meters, square metre, square meter; km²: km², sq km,
    square kilometres, square kilometers; ft²: ft², sq ft, sqft, square feet, square foot; mi²: square miles, sq mi;
    mEq: meq; mol: mol; ng: ng; nmol: nmol; μl: μl, mcl;
    mmol: mmol; μmol: μmol; cl: cl; dl: dl; fl-oz: fl oz, fluid ounces; ft-lb: ft lb, ft lbs, lb ft;
    ha: hectare, hectares; acre: acres"""
)
LONGER_UNITS = frozenset(s.replace("/", " ").split()[0] for s in (*UNITS, *SCALES) if " " in s or "/" in s)
"""First words of the spellings that have several."""

FRACTIONAL = {"%": ("%", Decimal("0.01")), "bp": ("%", Decimal("0.0001")), "‰": ("%", Decimal("0.001"))}
FRACTIONAL["cent"] = ("cent", Decimal("0.01"))

PER = " per "
ONLY_AFTER_PER = {"d": "day", "dose": "dose", "wk": "week"}
PERIODS = frozenset(("s", "min", "h", "day", "week", "month", "year"))
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD")
_ALIKE = {
    "°": ("°C", "°F"),
    "¥": ("JPY", "CNY"),
    "pound": ("GBP", "lb"),
    "cent": ("$", *_DOLLARS, "EUR", "GBP"),
    "$": (*_DOLLARS, "MXN"),
}

_SIZES = (
    "mm 0.001, cm 0.01, m 1, km 1000, in 0.0254, ft 0.3048, yd 0.9144, mi 1609.344",
    "μg 0.000001, mg 0.001, g 1, kg 1000, t 1000000, oz 28.349523125, lb 453.59237, pound 453.59237",
    "ml 1, cl 10, dl 100, l 1000, fl-oz 29.5735, gal 3785.411784, cup 236.5882365, tbsp 14.78676478125, tsp "
    "4.92892159375",
    "ms 0.001, s 1, min 60, h 3600, day 86400, week 604800, month 2629800, year 31557600",
    "km/h 1, mph 1.609344, m/s 3.6, kn 1.852",
    "mW 0.001, W 1, kW 1000, MW 1000000, GW 1000000000",
    "Wh 1, kWh 1000, MWh 1000000, GWh 1000000000",
    "Hz 1, kHz 1000, MHz 1000000, GHz 1000000000",
    "B 0.001, kB 1, MB 1000, GB 1000000, TB 1000000000",
    "hPa 1, kPa 10, bar 1000, psi 68.94757",
    "m² 1, km² 1000000, ft² 0.09290304, mi² 2589988.110336, ha 10000, acre 4046.8564224",
)
FAMILIES = [{unit: Decimal(size) for unit, size in map(str.split, family.split(","))} for family in _SIZES]
LENGTHS = frozenset(FAMILIES[0])
_DATA = ("B", "kB", "MB", "GB", "TB")
_FAMILY = {unit: family for family in FAMILIES for unit in family}


def compatible(one: str | None, other: str | None) -> bool:
    """Whether two units may be the same. A unit on only one side is no conflict."""
    if one == other or not one or not other:
        return True
    # `15 mg` may be short for `15 mg/kg`, but that is not `15 mg/ml`.
    if PER in one or PER in other:
        return one.startswith(other + PER) or other.startswith(one + PER)
    return other in _ALIKE.get(one, ()) or one in _ALIKE.get(other, ())


def relatives(unit: str | None) -> list[str]:
    """The other units that measure the same thing."""
    if unit in ("°C", "°F"):
        return ["°F" if unit == "°C" else "°C"]
    return [other for other in _FAMILY.get(unit or "", ()) if other != unit]


def convert(value: Decimal, unit: str | None, target: str | None) -> Decimal | None:
    """A value in another unit, or None when the two measure different things."""
    if target == "°C" and unit in ("°F", "°"):
        return (value - 32) * 5 / 9
    if target == "°F" and unit in ("°C", "°"):
        return value * 9 / 5 + 32
    family = _FAMILY.get(unit or "")
    if not unit or not family or not target or target not in family or unit == target:
        return None
    return value * family[unit] / family[target]


def conversions(value: Decimal, unit: str, target: str) -> list[Decimal]:
    """What an amount may be in a unit, its own included. Data counts at 1,000 and at 1,024 to the step."""
    decimal = value if unit == target else convert(value, unit, target)
    if decimal is None:
        return []
    if unit in _DATA and target in _DATA:
        return [decimal, value * Decimal(1024) ** (_DATA.index(unit) - _DATA.index(target))]
    return [decimal]
