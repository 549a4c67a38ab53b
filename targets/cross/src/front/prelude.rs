//! The part of Rust's `core` that programs may use. Only our compiler reads this file, and here
//! all arithmetic wraps, `as` converts any scalar, and `part(start, length)` takes a slice.
//! Each function is inlined unless it says otherwise.

struct Range<T> { start: T, end: T }
struct RangeInclusive<T> { start: T, end: T }
struct RangeFrom<T> { start: T }

impl<T> Range<T> {
    fn contains(&self, value: &T) -> bool { *value >= self.start && *value < self.end }
    fn is_empty(&self) -> bool { self.start >= self.end }
}

impl<T> RangeInclusive<T> {
    fn contains(&self, value: &T) -> bool { *value >= self.start && *value <= self.end }
}

impl<T> RangeFrom<T> {
    fn contains(&self, value: &T) -> bool { *value >= self.start }
}

impl<T: Integer> T {
    fn wrapping_add(self, other: T) -> T { self + other }
    fn wrapping_sub(self, other: T) -> T { self - other }
    fn wrapping_mul(self, other: T) -> T { self * other }
    fn wrapping_neg(self) -> T { 0 - self }
    fn min(self, other: T) -> T { if self < other { self } else { other } }
    fn max(self, other: T) -> T { if self < other { other } else { self } }
    fn is_multiple_of(self, other: T) -> bool {
        if other == 0 { self == 0 } else { self % other == 0 }
    }
    fn rotate_left(self, count: u8) -> T {
        self << (count % T::BITS) | self >> ((T::BITS - count) % T::BITS)
    }
    fn rotate_right(self, count: u8) -> T {
        self >> (count % T::BITS) | self << ((T::BITS - count) % T::BITS)
    }
}

impl<T: Unsigned> T {
    const MIN: T = 0;
    const MAX: T = !0;
    fn saturating_add(self, other: T) -> T {
        let sum = self + other;
        if sum < other { T::MAX } else { sum }
    }
    fn saturating_sub(self, other: T) -> T { if self < other { 0 } else { self - other } }
    fn checked_add(self, other: T) -> Option<T> {
        let sum = self + other;
        if sum < other { None } else { Some(sum) }
    }
    fn checked_sub(self, other: T) -> Option<T> {
        if self < other { None } else { Some(self - other) }
    }
    fn overflowing_add(self, other: T) -> (T, bool) { (self + other, self + other < other) }
    fn overflowing_sub(self, other: T) -> (T, bool) { (self - other, self < other) }
    fn abs_diff(self, other: T) -> T { if self < other { other - self } else { self - other } }
    fn div_ceil(self, other: T) -> T { self / other + (self % other != 0) as T }
}

impl u8 {
    const BITS: u8 = 8;
    fn is_ascii(self) -> bool { self < 128 }
    fn is_ascii_digit(self) -> bool { self - b'0' < 10 }
    fn is_ascii_lowercase(self) -> bool { self - b'a' < 26 }
    fn is_ascii_uppercase(self) -> bool { self - b'A' < 26 }
    fn is_ascii_alphabetic(self) -> bool { (self | 32).is_ascii_lowercase() }
    fn is_ascii_alphanumeric(self) -> bool { self.is_ascii_alphabetic() || self.is_ascii_digit() }
    fn to_ascii_uppercase(mut self) -> u8 {
        if self.is_ascii_lowercase() { self -= 32; }
        self
    }
    fn to_ascii_lowercase(mut self) -> u8 {
        if self.is_ascii_uppercase() { self += 32; }
        self
    }
}

impl u16 {
    const BITS: u8 = 16;
    fn cast_signed(self) -> i16 { self as i16 }
    fn swap_bytes(self) -> u16 { u16::from_be_bytes(self.to_le_bytes()) }
    fn to_le_bytes(self) -> [u8; 2] { [self as u8, (self >> 8) as u8] }
    fn to_be_bytes(self) -> [u8; 2] { [(self >> 8) as u8, self as u8] }
    fn from_le_bytes([low, high]: [u8; 2]) -> u16 { (high as u16) << 8 | low as u16 }
    fn from_be_bytes([high, low]: [u8; 2]) -> u16 { (high as u16) << 8 | low as u16 }
}

impl i16 {
    const MIN: i16 = -32768;
    const MAX: i16 = 32767;
    fn cast_unsigned(self) -> u16 { self as u16 }
    fn is_negative(self) -> bool { self < 0 }
    fn abs(self) -> i16 { if self < 0 { -self } else { self } }
    fn unsigned_abs(self) -> u16 { self.abs() as u16 }
    fn swap_bytes(self) -> i16 { (self as u16).swap_bytes() as i16 }
    fn to_le_bytes(self) -> [u8; 2] { (self as u16).to_le_bytes() }
    fn from_le_bytes(bytes: [u8; 2]) -> i16 { u16::from_le_bytes(bytes) as i16 }
    fn saturating_add(self, other: i16) -> i16 {
        let sum = self + other;
        if (sum < self) == (other < 0) { sum } else if other < 0 { i16::MIN } else { i16::MAX }
    }
    fn saturating_sub(self, other: i16) -> i16 {
        let rest = self - other;
        if (rest > self) == (other < 0) { rest } else if other < 0 { i16::MAX } else { i16::MIN }
    }
}

#[inline(never)]
fn divide_signed(left: i16, right: i16) -> i16 {
    let quotient = (left.unsigned_abs() / right.unsigned_abs()) as i16;
    if left ^ right < 0 { -quotient } else { quotient }
}

#[inline(never)]
fn remainder_signed(left: i16, right: i16) -> i16 {
    let remainder = (left.unsigned_abs() % right.unsigned_abs()) as i16;
    if left < 0 { -remainder } else { remainder }
}

#[inline(never)]
fn shift_signed(value: i16, count: u8) -> i16 {
    (((value as u16 ^ 0x8000) >> count) - (0x8000 >> count)) as i16
}

impl NonZeroU8 {
    const MIN: NonZeroU8 = 1u8 as NonZeroU8;
    const MAX: NonZeroU8 = 255u8 as NonZeroU8;
    fn new(value: u8) -> Option<NonZeroU8> { value as Option<NonZeroU8> }
    fn get(self) -> u8 { self as u8 }
}

impl bool {
    fn then_some<T>(self, value: T) -> Option<T> { if self { Some(value) } else { None } }
}

impl<T> Option<T> {
    fn is_some(self) -> bool { matches!(self, Some(_)) }
    fn is_none(self) -> bool { matches!(self, None) }
    fn unwrap(self) -> T { match self { Some(value) => value, None => unreachable!() } }
    fn unwrap_or(self, other: T) -> T { match self { Some(value) => value, None => other } }
    fn unwrap_or_default(self) -> T { self.unwrap_or(T::default()) }
    fn or(self, other: Option<T>) -> Option<T> { if self.is_some() { self } else { other } }
    fn take(&mut self) -> Option<T> { replace(self, None) }
    fn replace(&mut self, value: T) -> Option<T> { replace(self, Some(value)) }
}

impl<T> Option<&T> {
    fn copied(self) -> Option<T> { Some(*self?) }
}

fn replace<T>(place: &mut T, value: T) -> T {
    let old = *place;
    *place = value;
    old
}

fn take<T>(place: &mut T) -> T { replace(place, T::default()) }

fn swap<T>(first: &mut T, second: &mut T) { *first = replace(second, *first); }

impl<T> Index<Range<usize>> for [T] {
    fn index(&self, range: Range<usize>) -> &[T] { self.part(range.start, range.end - range.start) }
}

impl<T> Index<RangeInclusive<usize>> for [T] {
    fn index(&self, range: RangeInclusive<usize>) -> &[T] { &self[range.start..range.end + 1] }
}

impl<T> Index<RangeFrom<usize>> for [T] {
    fn index(&self, range: RangeFrom<usize>) -> &[T] { &self[range.start..self.len()] }
}

impl<T> [T] {
    fn is_empty(&self) -> bool { self.len() == 0 }
    fn get(&self, index: usize) -> Option<&T> {
        if index < self.len() { Some(&self[index]) } else { None }
    }
    fn first(&self) -> Option<&T> { self.get(0) }
    fn swap(&mut self, first: usize, second: usize) { swap(&mut self[first], &mut self[second]); }
    fn split_at(&self, middle: usize) -> (&[T], &[T]) { (&self[..middle], &self[middle..]) }
    fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]) { self.split_at(middle) }
    fn starts_with(&self, start: &[T]) -> bool {
        self.len() >= start.len() && same_elements(start, self)
    }
    fn copy_within(&mut self, range: Range<usize>, to: usize) {
        let length = range.end - range.start;
        if to <= range.start {
            copy_forwards(self.part(to, length), &self[range]);
        } else {
            self.part(to, length).copy_from_slice(&self[range]);
        }
    }
    fn copy_within(&mut self, range: RangeInclusive<usize>, to: usize) {
        self.copy_within(range.start..range.end + 1, to);
    }
    fn copy_within(&mut self, range: RangeFrom<usize>, to: usize) {
        self.copy_within(range.start..self.len(), to);
    }
    #[inline(never)]
    fn fill(&mut self, value: T) {
        for index in (0..self.len()).rev() { self[index] = value; }
    }
    #[inline(never)]
    fn copy_from_slice(&mut self, from: &[T]) {
        for index in (0..self.len()).rev() { self[index] = from[index]; }
    }
    #[inline(never)]
    fn contains(&self, wanted: &T) -> bool {
        for index in (0..self.len()).rev() {
            if self[index] == *wanted { return true; }
        }
        false
    }
}

#[inline(never)]
fn copy_forwards<T>(to: &mut [T], from: &[T]) {
    for index in 0..to.len() { to[index] = from[index]; }
}

#[inline(never)]
fn same_elements<T>(left: &[T], right: &[T]) -> bool {
    for index in (0..left.len()).rev() {
        if left[index] != right[index] { return false; }
    }
    true
}

fn equal_slices<T>(left: &[T], right: &[T]) -> bool {
    left.len() == right.len() && same_elements(left, right)
}

fn fill_array<T>(array: &mut [T], value: T) { array.fill(value); }

fn copy_array<T>(to: &mut [T], from: &[T]) { to.copy_from_slice(from); }
