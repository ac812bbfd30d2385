//! The kernel: for each position of a table, all positions with one man more or one man less.

use merels_core::cpu::{Bits, Vector, prefetch};
use merels_core::{Board, Point, Points};

use super::order::{Order, Sections};
use super::ring::{LANES, RING, Split};

/// Runs whose links are worked out together.
const BATCH: usize = 64;

/// What is put on the board, or taken from it.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// 0 for White and 1 for Black.
    pub(super) side: usize,
    pub(super) adds: bool,
}

impl Change {
    /// The points, among `all`, at which it can be made.
    #[inline(always)]
    fn points(self, all: Points, men: [Points; 2]) -> Points {
        if self.adds { all - men[0] - men[1] } else { men[self.side] }
    }

    #[inline(always)]
    fn at(self, point: Point, men: [Points; 2]) -> [Points; 2] {
        let changed = |side| men[side] ^ (self.side == side).then_some(point);
        [changed(0), changed(1)]
    }
}

/// Makes one grade out of those that the changes lead to.
pub(super) trait Summary: Copy {
    /// Hears of one change, and of the lanes in which its man is in no mill.
    fn add(&mut self, cpu: impl Bits, outside_mills: Vector, grades: Vector);
    fn finish(self, cpu: impl Bits) -> Vector;
}

/// The change at one point of the rest, which leads from a run to a run.
#[derive(Clone, Copy)]
struct RestLink<'a, const N: usize> {
    /// In each of the tables, though only in one of them if the other will not be used.
    runs: [&'a [Vector]; N],
    lanes: &'static Vector,
    /// The men on the ring, each of which would make a mill with it.
    partners: u8,
    /// Not zero if the rest has such a mill.
    in_mill: u8,
}

/// The change at one point of the ring, which leads from each orbit of a vector to an orbit.
struct RingLink {
    orbits: [u16; LANES / RING],
    lanes: Vector,
    point: Vector,
    /// Not zero if the ring has a mill with that point.
    in_mill: Vector,
}

/// The changes in the sections with some numbers of men on the ring.
pub(super) struct Links<'a> {
    board: &'static Board,
    split: &'static Split,
    change: Change,
    from: &'a Sections,
    /// Where a change on the rest leads, and one on the ring.
    by_rest: Option<&'a Sections>,
    by_ring: Option<&'a Sections>,
    /// For each vector, the changing side's men on the ring and its links.
    men: Vec<Vector>,
    ring_links: Vec<Vec<RingLink>>,
    /// For each point, the points of the ring in its mills.
    mates: [u8; 32],
}

impl<'a> Links<'a> {
    pub(super) fn new(
        board: &'static Board,
        change: Change,
        from: &'a Sections,
        to: &'a Order,
    ) -> Self {
        let (split, mut on_ring, mut mates) = (to.split, from.on_ring, [0; 32]);
        on_ring[change.side] =
            on_ring[change.side].wrapping_add_signed(if change.adds { 1 } else { -1 });
        for &mill in board.mills() {
            mill.for_each(|point| mates[point.index()] |= split.on_ring(mill));
        }
        let (vectors, _) = from.states.0.as_chunks::<LANES>();
        Self {
            board,
            split,
            change,
            from,
            by_rest: to.with(from.on_ring),
            by_ring: to.with(on_ring),
            men: vectors.iter().map(|states| states.map(|state| state[change.side])).collect(),
            ring_links: vectors
                .iter()
                .map(|states| ring_links(board, split, change, states))
                .collect(),
            mates,
        }
    }

    /// Fills one section. A change reads the first of the `tables` where its man is in no mill, and
    /// else the last.
    #[inline(always)]
    pub(super) fn fill<const N: usize>(
        &self,
        cpu: impl Bits,
        white: Points,
        tables: [&[Vector]; N],
        empty: impl Summary,
        section: &mut [Vector],
    ) {
        let (mut blacks, width) = (self.from.blacks(cpu, white), self.men.len());
        let (mut links, mut own) = (Vec::new(), Vec::new());
        for batch in section.chunks_mut(BATCH * width) {
            links.clear();
            own.clear();
            for black in blacks.by_ref().take(BATCH) {
                self.link_rest(cpu, [white, black], tables, &mut links);
                let gaps =
                    self.split.on_ring(self.board.completions([white, black][self.change.side]));
                own.push((self.by_ring.map_or(0, |it| it.locate(cpu, [white, black]).0), gaps));
            }
            let count = links.len() / own.len();
            for (number, (run, &(start, gaps))) in batch.chunks_mut(width).zip(&own).enumerate() {
                let soon = &links[(number + 1).min(own.len() - 1) * count..][..count];
                let links = &links[number * count..][..count];
                let orbits =
                    tables.map(|table| bytemuck::cast_slice::<_, [u8; RING]>(&table[start..]));
                for (vector, grades) in run.iter_mut().enumerate() {
                    let (mut summary, men) = (empty, self.men[vector]);
                    for (link, soon) in links.iter().zip(soon) {
                        soon.runs
                            .iter()
                            .for_each(|run| prefetch(run.as_ptr().wrapping_add(vector)));
                        let partners = cpu.and(men, [link.partners; LANES]);
                        let outside =
                            cpu.equal(cpu.or(partners, [link.in_mill; LANES]), [0; LANES]);
                        let read =
                            |table: usize| cpu.shuffle(link.runs[table][vector], *link.lanes);
                        summary.add(cpu, outside, cpu.select(outside, read(0), read(N - 1)));
                    }
                    for link in &self.ring_links[vector] {
                        let across = cpu.and(link.point, [gaps; LANES]);
                        let outside = cpu.equal(cpu.or(across, link.in_mill), [0; LANES]);
                        let read = |table: usize| link.read(cpu, orbits[table]);
                        summary.add(cpu, outside, cpu.select(outside, read(0), read(N - 1)));
                    }
                    *grades = summary.finish(cpu);
                }
            }
        }
    }

    #[inline(always)]
    fn link_rest<'t, const N: usize>(
        &self,
        cpu: impl Bits,
        men: [Points; 2],
        tables: [&'t [Vector]; N],
        links: &mut Vec<RestLink<'t, N>>,
    ) {
        let Some(sections) = self.by_rest else { return };
        let (own, gaps) = (men[self.change.side], self.board.completions(men[self.change.side]));
        for point in self.change.points(self.split.rest, men) {
            let (start, turn) = sections.locate(cpu, self.change.at(point, men));
            let across = self.split.on_ring(self.board.completions(own | point));
            let (partners, in_mill) =
                (across & self.mates[point.index() % 32], gaps.contains(point));
            let run = |table: usize| {
                let milled = in_mill | (table > 0) & (partners != 0);
                &tables[(N - 1) * usize::from(milled)][start..][..self.men.len()]
            };
            links.push(RestLink {
                runs: std::array::from_fn(run),
                lanes: &turn.lanes,
                partners,
                in_mill: in_mill.into(),
            });
        }
    }
}

impl RingLink {
    #[inline(always)]
    fn read(&self, cpu: impl Bits, orbits: &[[u8; RING]]) -> Vector {
        let orbit = |place: usize| u64::from_ne_bytes(orbits[usize::from(self.orbits[place])]);
        cpu.shuffle(bytemuck::cast([orbit(0), orbit(1), orbit(2), orbit(3)]), self.lanes)
    }
}

/// The changes on the ring in one vector of states.
fn ring_links(
    board: &Board,
    split: &Split,
    change: Change,
    states: &[[u8; 2]; LANES],
) -> Vec<RingLink> {
    let men = |lane: usize| states[lane].map(|men| split.men(men));
    let points = |lane: usize| change.points(split.men(u8::MAX), men(lane));
    let link = |nth: usize| {
        let mut link = RingLink { orbits: [0; _], lanes: [0; _], point: [0; _], in_mill: [0; _] };
        for lane in 0..LANES {
            // The same point in each image of the orbit's first state.
            let point = points(lane - lane % RING).nth(nth).expect("all states have as many");
            let point = board.symmetries()[lane % RING].point(point);
            let target = split.lane(change.at(point, men(lane)).map(|men| split.on_ring(men)));
            link.orbits[lane / RING] = (target / RING) as u16;
            link.lanes[lane] = ((lane & RING) | (target % RING)) as u8;
            link.point[lane] = split.on_ring(point.into());
            link.in_mill[lane] = board.completions(men(lane)[change.side]).contains(point).into();
        }
        link
    };
    (0..points(0).len()).map(link).collect()
}
