//! Finds a line for a link, with room for its labels, among all that is drawn already.

use super::geometry::{
    Point, Rect, Segment, advance, cross, dot, graze, length, minus, segments, signs,
};
use super::label::Label;
use super::{Link, Step};

/// How far a line may run out of a box before it turns.
const LEADS: [i32; 2] = [24, 36];
const BOX_MARGIN: i32 = 9;
const LINE_MARGIN: i32 = 7;
/// Costs are in pixels of length.
const BEND: i32 = 45;
const SLANT: i32 = 30;
const CROSSING: i32 = 190;
/// A line that would cost more is harder to follow than a stub.
const DEAREST: i32 = 1200;
const DEAREST_LEAP: i32 = 600;
const MOST_CROSSINGS: usize = 2;

pub struct Line {
    pub link: usize,
    pub path: Vec<Point>,
    pub labels: Vec<Label>,
}

/// All that a new line must keep clear of.
#[derive(Default)]
pub struct Obstacles {
    pub boxes: Vec<Rect>,
    /// Labels, loops and stubs.
    pub marks: Vec<Rect>,
    pub segments: Vec<Segment>,
}

/// Where a line may meet a box.
#[derive(Clone, Copy)]
pub struct Port {
    at: Point,
    outward: Step,
    /// The port stands for a compass direction, so the line must leave that way.
    is_compass: bool,
    cost: i32,
}

/// The ports for one end of a link. Those of `taken` belong to the room's compass exits.
pub fn ports(rect: Rect, link: &Link, end: usize, taken: &[Step]) -> Vec<Port> {
    if let Some(step) = link.compass(end) {
        return vec![Port { at: rect.edge(step), outward: step, is_compass: true, cost: 0 }];
    }
    let mut ports = Vec::new();
    for outward in [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)] {
        let port = |at, cost| Port { at, outward, is_compass: false, cost };
        if !taken.contains(&outward) {
            ports.push(port(rect.edge(outward), 0));
        }
        let aside = match outward {
            (0, _) => (rect.width() * 5 / 16, 0),
            (_, 0) => (0, 18),
            _ => continue,
        };
        ports.extend([-1, 1].map(|side| port(advance(rect.edge(outward), aside, side), 12)));
    }
    ports
}

impl Port {
    fn is_corner(self) -> bool {
        self.outward.0 != 0 && self.outward.1 != 0
    }

    fn allows(self, towards: Point) -> bool {
        let heading = minus(towards, self.at);

        if self.is_compass || self.is_corner() {
            return signs(heading) == self.outward;
        }
        // A shallow line would scrape along the box.
        dot(heading, self.outward) * 5 >= i64::from(length([self.at, towards])) * 3
    }

    fn lead(self, distance: i32) -> Point {
        advance(self.at, self.outward, if self.is_corner() { distance * 3 / 4 } else { distance })
    }
}

/// Every simple shape of line between two ports.
fn shapes(from: Port, to: Port) -> Vec<Vec<Point>> {
    let mut shapes = vec![vec![from.at, to.at]];
    for lead in LEADS {
        let (a, b) = (from.lead(lead), to.lead(lead));
        let middle = ((a.0 + b.0) / 2, (a.1 + b.1) / 2);
        let turns: [&[Point]; 4] = [
            &[(a.0, b.1)],
            &[(b.0, a.1)],
            &[(middle.0, a.1), (middle.0, b.1)],
            &[(a.0, middle.1), (b.0, middle.1)],
        ];
        shapes.extend(turns.map(|turns| [&[from.at, a], turns, &[b, to.at]].concat()));
    }
    let is_sound = |path: &Vec<Point>| {
        let turns_back = |it: &[Point]| dot(minus(it[1], it[0]), minus(it[2], it[1])) < 0;
        from.allows(path[1]) && to.allows(path[path.len() - 2]) && !path.windows(3).any(turns_back)
    };
    shapes.into_iter().map(straightened).filter(is_sound).collect()
}

/// Without the points where it does not turn.
fn straightened(mut path: Vec<Point>) -> Vec<Point> {
    path.dedup();
    let runs_on = |it: &[Point]| signs(minus(it[1], it[0])) == signs(minus(it[2], it[1]));
    while let Some(index) = path.windows(3).position(runs_on) {
        path.remove(index + 1);
    }
    path
}

fn cost(path: &[Point]) -> i32 {
    let is_slanted = matches!(path, [a, b] if a.0 != b.0 && a.1 != b.1);
    let bends = path.len() as i32 - 2;
    segments(path).map(length).sum::<i32>() + BEND * bends + SLANT * i32::from(is_slanted)
}

impl Obstacles {
    /// The cheapest line, which is then an obstacle itself.
    pub fn route(&mut self, index: usize, link: &Link, ports: [Vec<Port>; 2]) -> Option<Line> {
        // A straight line the right way is easy to follow however long it is.
        let is_true = |path: &[Point]| path.len() == 2 && link.rank() == 0;
        let dearest = if link.is_leap() { DEAREST_LEAP } else { DEAREST };
        let mut paths = Vec::new();
        for (&from, &to) in ports[0].iter().flat_map(|a| ports[1].iter().map(move |b| (a, b))) {
            if link.rank() == 0 || length([from.at, to.at]) <= dearest {
                let corners =
                    [from, to].iter().filter(|it| it.is_corner() && !it.is_compass).count();
                let price = |path: &[Point]| match path.len() {
                    _ if is_true(path) => 0,
                    2 => cost(path),
                    _ => cost(path) + 2 * BEND * corners as i32,
                };
                let priced = |path: Vec<Point>| (price(&path) + from.cost + to.cost, path);
                paths.extend(shapes(from, to).into_iter().map(priced).filter(|it| it.0 <= dearest));
            }
        }
        paths.sort();
        let reach = paths.iter().map(|it| Rect::around(&it.1)).reduce(Rect::with)?;
        let nearby = self.within(reach.grown(120));
        let (mut best, mut limit) = (None, dearest + 1);
        for (cost, path) in paths {
            if cost >= limit {
                break;
            }
            let Some(crossings) = nearby.crossings(&path) else { continue };
            let cost = cost + CROSSING * crossings as i32;
            if cost < limit
                && crossings <= MOST_CROSSINGS
                && let Some(labels) = nearby.place_labels(link, &path)
            {
                (best, limit) = (Some(Line { link: index, path, labels }), cost);
            }
        }
        let line = best?;
        self.segments.extend(segments(&line.path));
        self.marks.extend(line.labels.iter().map(|label| label.rect));
        Some(line)
    }

    fn within(&self, area: Rect) -> Obstacles {
        let near = |rects: &[Rect]| rects.iter().copied().filter(|it| it.overlaps(area)).collect();
        let segments = self.segments.iter().copied().filter(|&it| area.meets(it)).collect();
        Obstacles { boxes: near(&self.boxes), marks: near(&self.marks), segments }
    }

    /// How many lines the path crosses, unless it is blocked.
    fn crossings(&self, path: &[Point]) -> Option<usize> {
        let ends = [path[0], path[path.len() - 1]];
        let mut count = 0;
        for segment in segments(path) {
            // A port lets a line leave its own box only outwards.
            let is_own = |rect: &Rect| {
                segment.iter().any(|it| ends.contains(it) && rect.overlaps(Rect::at(*it)))
            };
            if self.boxes.iter().any(|it| it.grown(BOX_MARGIN).meets(segment) && !is_own(it))
                || self.marks.iter().any(|it| it.grown(2).meets(segment))
            {
                return None;
            }
            let bounds = Rect::around(&segment).grown(LINE_MARGIN);
            for &other in self.segments.iter().filter(|it| bounds.overlaps(Rect::around(*it))) {
                if graze(segment, other, LINE_MARGIN) {
                    return None;
                }
                count += usize::from(cross(segment, other));
            }
        }
        Some(count)
    }

    fn place_labels(&self, link: &Link, path: &[Point]) -> Option<Vec<Label>> {
        let arrowhead = Rect::at(path[path.len() - 1]).grown(12);
        let mut placed: Vec<Label> = Vec::new();
        for label in Label::all_for(link, path.len() == 2) {
            let is_free = |rect: &Rect| {
                let others = self.marks.iter().chain(placed.iter().map(|it| &it.rect));
                !(self.boxes.iter().any(|it| it.grown(6).overlaps(*rect))
                    || others.into_iter().any(|it| it.grown(3).overlaps(*rect))
                    || self.segments.iter().any(|&it| rect.grown(3).meets(it))
                    || path[1..path.len() - 1].iter().any(|&it| rect.overlaps(Rect::at(it)))
                    || link.is_one_way() && arrowhead.overlaps(*rect))
            };
            let rect = label.places(path, link.is_one_way()).into_iter().find(is_free)?;
            placed.push(Label { rect, ..label });
        }
        Some(placed)
    }
}
