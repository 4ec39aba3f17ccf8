// The arithmetic of the self-check. Each invocation reads a case and overwrites it with results.

@group(0) @binding(1) var<storage, read_write> cases: array<array<u32, 12>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let words = cases[id.x];
    let a = bitcast<f32>(words[0]);
    let b = bitcast<f32>(words[1]);
    let tiny = words[2];
    let wide = vec2(words[4], words[5]);
    let other = vec2(words[6], words[7]);

    var checksums = vec2(0u);
    for (var index = 0u; index < SIGNIFICANDS_PER_CASE; index++) {
        let value = bitcast<f32>(words[3] + index);
        let results = vec2(compute_sqrt(value), compute_reciprocal(value));
        checksums += bitcast<vec2u>(results) * (2u * index + 1u);
    }
    let wide_result = subtract_f64(add_f64(multiply_f64(wide, vec2(words[8], words[9])), other), other);
    cases[id.x] = array(
        bitcast<u32>(fma(a, b, -block_rewrite(a * b))),
        bitcast<u32>(compute_length_squared(vec2(a, b))),
        bitcast<u32>(f32(bitcast<i32>(words[8]))),
        bitcast<u32>(f32(words[8])),
        bitcast<u32>(i32(round(f32(bitcast<i32>(words[8]) >> 12u) * 0.5))),
        checksums.x,
        checksums.y,
        bitcast<u32>(compute_quotient(a, b)),
        multiply_bits(tiny, a),
        add_product_to_bits(tiny, a, b),
        wide_result.x,
        wide_result.y,
    );
}
