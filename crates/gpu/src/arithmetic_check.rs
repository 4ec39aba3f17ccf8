//! Compares an adapter's arithmetic with the CPU's.

use rulespace_math::random::{Generator, Rng, create_generator};

use crate::device::{Binding, Buffers, Device};
use crate::error::GpuError;
use crate::shaders::{Rounding, create_arithmetic_source};

const CASE_COUNT: u32 = 1 << 14;
/// The cases cover every significand at an even and an odd exponent.
const SIGNIFICANDS_PER_CASE: u32 = (1 << 24) / CASE_COUNT;
const WORKGROUP_SIZE: usize = 64;

/// The inputs or the results of one invocation of check.wgsl.
type Case = [u32; 12];

/// What is wrong if the result at each index is.
const FAULTS: [&str; 12] = [
    "fma is not fused",
    "a multiplication is contracted with an addition",
    "i32 to f32 is not correctly rounded",
    "u32 to f32 is not correctly rounded",
    "round does not take ties to even",
    "a square root is not correctly rounded",
    "a reciprocal is not correctly rounded",
    "a quotient is not correctly rounded",
    "a product is wrong on underflow",
    "a sum with a subnormal is wrong",
    "emulated f64 arithmetic is wrong",
    "emulated f64 arithmetic is wrong",
];

/// Returns the fastest rounding that is exact on `device`.
pub(crate) fn select_rounding(device: &Device) -> Result<Rounding, GpuError> {
    let check =
        |rounding| check_arithmetic(device, &create_arithmetic_source(rounding)).map(|()| rounding);
    check(Rounding::Newton).or_else(|_| check(Rounding::Corrected))
}

pub(crate) fn check_arithmetic(device: &Device, arithmetic_source: &str) -> Result<(), GpuError> {
    let pipeline = device.create_pipeline(&format!(
        "const SIGNIFICANDS_PER_CASE = {SIGNIFICANDS_PER_CASE}u;\n{arithmetic_source}{}",
        include_str!("shaders/check.wgsl")
    ))?;
    let mut generator = create_generator(0);
    let mut cases: Vec<Case> =
        (0..CASE_COUNT).map(|index| create_case(index, &mut generator)).collect();
    let expected: Vec<Case> = cases.iter().map(compute_results).collect();
    let binding = Binding { parts: vec![bytemuck::cast_slice_mut(&mut cases)], is_output: true };
    let workgroup_count = expected.len() / WORKGROUP_SIZE;
    device.dispatch(&pipeline, workgroup_count, &mut Buffers::default(), &mut [binding])?;

    let is_wrong = |&index: &usize| expected.iter().zip(&cases).any(|(a, b)| a[index] != b[index]);
    let fault = (0..FAULTS.len()).find(is_wrong);
    fault.map_or(Ok(()), |index| Err(GpuError::Inexact(FAULTS[index].into())))
}

fn create_case(index: u32, generator: &mut Generator) -> Case {
    let mut word = || generator.next_u32();
    // Short significands make ties.
    let mask = u32::MAX << (index % 23);
    let [a, b] = [124, 126].map(|exponent| (exponent << 23) + (word() >> 8 & mask));
    let tiny = (word() >> 2).unbounded_shr(index % 33) | word() << 31;
    let first_value = (180 << 23) + index * SIGNIFICANDS_PER_CASE;
    let [low, other_low] = [0; 2].map(|_| word().unbounded_shl(index % 37));
    let [high, other_high] = [0; 2].map(|_| (1000 << 20) + (word() >> 6 & mask));
    let integer = [word(), word().unbounded_shr(22 + index % 11)];
    [a, b, tiny, first_value, low, high, other_low, other_high, integer[0], integer[1], 0, 0]
}

fn compute_results(case: &Case) -> Case {
    let [a, b, tiny] = [case[0], case[1], case[2]].map(f32::from_bits);
    let [wide, other, integer] =
        [4, 6, 8].map(|index| u64::from(case[index]) | u64::from(case[index + 1]) << 32);
    let [wide, other] = [wide, other].map(f64::from_bits);
    let wide_result = (wide * integer as f64 + other - other).to_bits();
    let compute_checksum = |operation: fn(f32) -> f32| {
        (0..SIGNIFICANDS_PER_CASE).fold(0_u32, |checksum, index| {
            let result = operation(f32::from_bits(case[3].wrapping_add(index)));
            checksum.wrapping_add(result.to_bits().wrapping_mul(index << 1 | 1))
        })
    };
    [
        a.mul_add(b, -(a * b)).to_bits(),
        (a * a + b * b).to_bits(),
        (case[8] as i32 as f32).to_bits(),
        (case[8] as f32).to_bits(),
        ((case[8] as i32 >> 12) as f32 * 0.5).round_ties_even() as i32 as u32,
        compute_checksum(f32::sqrt),
        compute_checksum(f32::recip),
        (a / b).to_bits(),
        (tiny * a).to_bits(),
        a.mul_add(b, tiny).to_bits(),
        wide_result as u32,
        (wide_result >> 32) as u32,
    ]
}
