// IEEE 754 f64 arithmetic on integers, for zero and positive normal numbers.

// The low and the high word of a u64, or of the bits of an f64. The two order alike.
alias Bits64 = vec2u;

fn add_u64(a: Bits64, b: Bits64) -> Bits64 {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn subtract_u64(a: Bits64, b: Bits64) -> Bits64 {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn is_less_u64(a: Bits64, b: Bits64) -> bool {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

// Shifts by `count` < 64.
fn shift_left(value: Bits64, count: u32) -> Bits64 {
    let words = select(value, vec2(0u, value.x), count >= 32u);
    let bits = count & 31u;
    return vec2(words.x << bits, (words.y << bits) | (words.x >> 1u >> (31u - bits)));
}

fn shift_right(value: Bits64, count: u32) -> Bits64 {
    let words = select(value, vec2(value.y, 0u), count >= 32u);
    let bits = count & 31u;
    return vec2((words.x >> bits) | (words.y << 1u << (31u - bits)), words.y >> bits);
}

// Sets the lowest bit of the result if any set bit is shifted out.
fn shift_right_sticky(value: Bits64, count: u32) -> Bits64 {
    let shifted = shift_right(value, count);
    return shifted | vec2(u32(any(shift_left(shifted, count) != value)), 0u);
}

fn get_exponent(value: Bits64) -> u32 {
    return value.y >> 20u;
}

// Returns the significand with its leading bit at bit 62.
fn get_significand(value: Bits64) -> Bits64 {
    return shift_left(vec2(value.x, (value.y & 0xfffffu) | (u32(value.y != 0u) << 20u)), 10u);
}

// Rounds to nearest, ties to even. Bit 62 of `significand` has the biased exponent `exponent`.
fn round_f64(significand: Bits64, exponent: u32) -> Bits64 {
    let zeros = countLeadingZeros(significand);
    let zero_count = select(zeros.y, 32u + zeros.x, significand.y == 0u);
    let normalized = shift_left(significand, zero_count & 63u);
    let truncated = shift_right(normalized, 11u);
    let increment = u32((normalized.x & 0x7ffu) + (truncated.x & 1u) > 0x400u);
    let rounded = add_u64(truncated, vec2(increment, (exponent - zero_count) << 20u));
    return select(rounded, vec2(0u), zero_count == 64u);
}

// Returns the significand of `smaller` at the exponent of `larger`.
fn align_significand(smaller: Bits64, larger: Bits64) -> Bits64 {
    return shift_right_sticky(get_significand(smaller), min(get_exponent(larger) - get_exponent(smaller), 63u));
}

fn add_f64(a: Bits64, b: Bits64) -> Bits64 {
    let larger = select(a, b, is_less_u64(a, b));
    return round_f64(add_u64(get_significand(larger), align_significand(a ^ b ^ larger, larger)), get_exponent(larger));
}

// Requires a >= b.
fn subtract_f64(a: Bits64, b: Bits64) -> Bits64 {
    return round_f64(subtract_u64(get_significand(a), align_significand(b, a)), get_exponent(a));
}

// Multiplies the f64 `value` by the u64 `integer`.
fn multiply_f64(value: Bits64, integer: Bits64) -> Bits64 {
    let significand = get_significand(value);
    var product = vec2(0u);
    var exponent = get_exponent(value) - 1u;
    for (var rest = integer; any(rest != vec2(0u)); rest = shift_right(rest, 1u)) {
        let halved = shift_right(product, 1u) | vec2(product.x & 1u, 0u);
        product = add_u64(halved, significand * (rest.x & 1u));
        exponent++;
    }
    return round_f64(product, exponent);
}
