//! The inner loop of a vector search, for each processor. Every path gives the same bits.

use super::{DIMENSIONS, RANGE, STEP, Vector};

/// Whole numbers, because their sum is the same in any order and so can be vectorised.
type Query = [i16; DIMENSIONS];
type Row = [u8; DIMENSIONS];

/// The inner product of a unit vector with each of these codes.
pub fn scan(query: &Vector, codes: &[Row]) -> Vec<f32> {
    const SCALE: f32 = i16::MAX as f32;
    let query = query.0.map(|value| (value * SCALE).round() as i16);
    let query_sum = query.iter().map(|&value| f32::from(value)).sum::<f32>() / SCALE;
    let line = Line { slope: STEP / SCALE, offset: query_sum * (0.5 * STEP - RANGE) };
    fastest_products(&query, codes, line)
}

/// Turns a product with codes into the product with the vector that they stand for.
#[derive(Clone, Copy)]
struct Line {
    slope: f32,
    offset: f32,
}

fn fastest_products(query: &Query, codes: &[Row], line: Line) -> Vec<f32> {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2, as was just checked.
        return unsafe { products_with_avx2(query, codes, line) };
    }
    #[cfg(target_arch = "aarch64")]
    if std::arch::is_aarch64_feature_detected!("neon") {
        // SAFETY: the processor has NEON, as was just checked.
        return unsafe { products_with_neon(query, codes, line) };
    }
    products(codes, line, |code| product(query, code))
}

#[inline(always)]
fn products(codes: &[Row], line: Line, product: impl Fn(&Row) -> i32) -> Vec<f32> {
    let mut products = vec![0.0; codes.len()];
    for (result, code) in products.iter_mut().zip(codes) {
        *result = product(code) as f32 * line.slope + line.offset;
    }
    products
}

#[inline(always)]
fn product(query: &Query, code: &Row) -> i32 {
    let mut sum = 0;
    for index in 0..DIMENSIONS {
        sum += i32::from(query[index]) * i32::from(code[index]);
    }
    sum
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn products_with_avx2(query: &Query, codes: &[Row], line: Line) -> Vec<f32> {
    products(codes, line, |code| product(query, code))
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
fn products_with_neon(query: &Query, codes: &[Row], line: Line) -> Vec<f32> {
    use std::arch::aarch64::*;

    products(codes, line, |code| {
        // Four sums, so that no multiplication waits for the one before it.
        let mut sums = [vdupq_n_s32(0); 4];
        for (block, weights) in code.as_chunks::<16>().0.iter().zip(query.as_chunks::<16>().0) {
            // SAFETY: each load reads the 16 numbers of its array, at any alignment.
            let (block, int16x8x2_t(low_weights, high_weights)) =
                unsafe { (vld1q_u8(block.as_ptr()), vld1q_s16_x2(weights.as_ptr())) };
            let low = vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(block)));
            let high = vreinterpretq_s16_u16(vmovl_high_u8(block));
            sums[0] = vmlal_s16(sums[0], vget_low_s16(low), vget_low_s16(low_weights));
            sums[1] = vmlal_high_s16(sums[1], low, low_weights);
            sums[2] = vmlal_s16(sums[2], vget_low_s16(high), vget_low_s16(high_weights));
            sums[3] = vmlal_high_s16(sums[3], high, high_weights);
        }
        vaddvq_s32(vaddq_s32(vaddq_s32(sums[0], sums[1]), vaddq_s32(sums[2], sums[3])))
    })
}

#[test]
fn this_processors_path_agrees_with_the_plain_one() {
    let noise = |row: usize, at: usize| xxhash_rust::xxh3::xxh3_64(&[row as u8, at as u8]);
    let mut codes = vec![[0; DIMENSIONS], [u8::MAX; DIMENSIONS]];
    codes.extend((0..50).map(|row| std::array::from_fn(|at| noise(row, at) as u8)));
    let mut queries = vec![[i16::MIN; DIMENSIONS], [i16::MAX; DIMENSIONS]];
    queries.extend((50..60).map(|row| std::array::from_fn(|at| noise(row, at) as i16)));
    let line = Line { slope: 0.5, offset: -3.0 };
    for query in &queries {
        let plain = products(&codes, line, |code| product(query, code));
        assert_eq!(fastest_products(query, &codes, line), plain);
    }
}
