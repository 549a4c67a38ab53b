//! Points, rectangles and segments, in whole pixels so that every computer draws the same map.

pub type Point = (i32, i32);
pub type Segment = [Point; 2];

#[derive(Clone, Copy, Default)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

pub fn minus(a: Point, b: Point) -> Point {
    (a.0 - b.0, a.1 - b.1)
}

/// The point after so many steps.
pub fn advance(from: Point, step: Point, times: i32) -> Point {
    (from.0 + step.0 * times, from.1 + step.1 * times)
}

pub fn signs(a: Point) -> Point {
    (a.0.signum(), a.1.signum())
}

pub fn dot(a: Point, b: Point) -> i64 {
    i64::from(a.0) * i64::from(b.0) + i64::from(a.1) * i64::from(b.1)
}

/// Positive on one side of the segment's line, and negative on the other.
fn side([a, b]: Segment, point: Point) -> i64 {
    dot((a.1 - b.1, b.0 - a.0), minus(point, a))
}

pub fn length([a, b]: Segment) -> i32 {
    dot(minus(b, a), minus(b, a)).isqrt() as i32
}

/// The point at this distance from the segment's start.
pub fn along(segment: Segment, distance: i32) -> Point {
    let ([a, b], whole) = (segment, length(segment).max(1));
    (a.0 + (b.0 - a.0) * distance / whole, a.1 + (b.1 - a.1) * distance / whole)
}

pub fn segments(path: &[Point]) -> impl Iterator<Item = Segment> {
    path.windows(2).map(|pair| [pair[0], pair[1]])
}

pub fn cross(one: Segment, other: Segment) -> bool {
    let parts = |line, [a, b]: Segment| side(line, a).signum() * side(line, b).signum() < 0;
    parts(one, other) && parts(other, one)
}

/// Whether an end of either is so near the other that they would look joined.
pub fn graze(one: Segment, other: Segment, margin: i32) -> bool {
    let is_near =
        |line, ends: Segment| ends.iter().any(|&it| Rect::at(it).grown(margin).meets(line));
    is_near(one, other) || is_near(other, one)
}

impl Rect {
    pub fn at((x, y): Point) -> Rect {
        Rect { left: x, top: y, right: x, bottom: y }
    }

    pub fn centred((x, y): Point, width: i32, height: i32) -> Rect {
        let (left, top) = (x - width / 2, y - height / 2);
        Rect { left, top, right: left + width, bottom: top + height }
    }

    pub fn around(points: &[Point]) -> Rect {
        points.iter().fold(Rect::at(points[0]), |rect, &it| rect.with(Rect::at(it)))
    }

    pub fn with(self, other: Rect) -> Rect {
        Rect {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn grown(self, by: i32) -> Rect {
        let Rect { left, top, right, bottom } = self;
        Rect { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        (self.left + self.width() / 2, self.top + self.height() / 2)
    }

    /// The corner, or the middle of the side, that lies this way from the centre.
    pub fn edge(self, (x, y): Point) -> Point {
        let pick = |sign: i32, choices: [i32; 3]| choices[(sign + 1) as usize];
        let centre = self.centre();
        (pick(x, [self.left, centre.0, self.right]), pick(y, [self.top, centre.1, self.bottom]))
    }

    pub fn overlaps(self, other: Rect) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }

    pub fn meets(self, segment: Segment) -> bool {
        let sides = || [(-1, -1), (1, -1), (1, 1), (-1, 1)].map(|it| side(segment, self.edge(it)));
        self.overlaps(Rect::around(&segment))
            && sides().iter().any(|&it| it >= 0)
            && sides().iter().any(|&it| it <= 0)
    }
}
