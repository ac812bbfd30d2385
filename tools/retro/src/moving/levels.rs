//! The loop over levels, and the threads that share it.
//!
//! Solved positions reach the twin table as *letters*. Each thread has its own box for each chunk,
//! so posting takes no lock and no atomic, and writes memory in order. Whoever takes the chunk at
//! the next level reads every thread's box.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use merels_core::cpu::prefetch;
use merels_tables::raw::Grade;
use rayon::prelude::*;

use super::Frame;
use crate::BuildError;
use crate::watch::Watch;

/// A run of blocks, which one thread owns for a level.
pub(super) trait Chunk: Send {
    /// What a thread keeps from one chunk to the next.
    type Scratch: Default + Send;

    /// The number of levels up to its last exit.
    fn levels(&self) -> usize;

    /// Solves its positions that end in so many plies, posts them, and gives their number.
    fn advance(
        &mut self,
        plies: u8,
        letters: Letters<'_>,
        scratch: &mut Self::Scratch,
        twin: &mut Outbox,
    ) -> usize;
}

/// From each thread, the twin's positions that end one ply sooner.
pub(super) type Letters<'a> = &'a [&'a [u32]];

/// One thread's letters to the chunks of one table.
pub(super) struct Outbox(Vec<Vec<u32>>);

impl Outbox {
    #[inline(always)]
    pub(super) fn post(&mut self, chunk: usize, letter: u32) {
        let letters = &mut self.0[chunk];
        letters.push(letter);
        // There are too many boxes for the processor to follow them by itself.
        prefetch(letters.as_ptr().wrapping_add(letters.len() + 32));
    }

    /// Empties it. Boxes stay allocated only while they are well used.
    fn clear(&mut self) {
        for letters in &mut self.0 {
            if letters.capacity() > 4 * letters.len() + 1024 {
                *letters = Vec::new();
            }
            letters.clear();
        }
    }
}

/// Takes each table's chunks through all levels.
pub(super) fn run<C: Chunk>(
    frames: &[Frame],
    tables: &mut [Vec<C>],
    watch: Watch<'_>,
) -> Result<(), BuildError> {
    // By thread, then by the table that the letters go to.
    let mail = || -> Vec<Vec<Outbox>> {
        let outboxes =
            |_| tables.iter().map(|chunks| Outbox(vec![Vec::new(); chunks.len()])).collect();
        (0..rayon::current_num_threads()).map(outboxes).collect()
    };
    let (mut arriving, mut leaving) = (mail(), mail());
    let mut scratches: Vec<C::Scratch> = leaving.iter().map(|_| C::Scratch::default()).collect();
    let scheduled = tables.iter().flatten().map(C::levels).max().unwrap_or(0);
    let entries: usize = frames.iter().map(|frame| frame.layout.entries()).sum();

    // The table with fewer chunks has the larger ones, and they go first. Only one thread takes a
    // chunk, so nobody waits for its lock.
    let mut tables: Vec<_> = tables.iter_mut().enumerate().collect();
    tables.sort_by_key(|(_, chunks)| chunks.len());
    let tasks: Vec<_> = (tables.into_iter())
        .flat_map(|(table, chunks)| {
            chunks.iter_mut().enumerate().map(move |it| (table, it.0, Mutex::new(it.1)))
        })
        .collect();

    let mut total = 0;
    for plies in 0.. {
        let next_task = AtomicUsize::new(0);
        let work = |(outboxes, scratch): (&mut Vec<Outbox>, &mut C::Scratch)| {
            outboxes.iter_mut().for_each(Outbox::clear);
            let (mut letters, mut solved) = (Vec::new(), 0);
            while let Some((table, number, task)) =
                tasks.get(next_task.fetch_add(1, Ordering::Relaxed))
            {
                watch.go_on()?;
                let chunk = &mut **task.lock().expect("no thread panicked");
                letters.clear();
                letters.extend(arriving.iter().map(|outboxes| &*outboxes[*table].0[*number]));
                solved += chunk.advance(
                    plies,
                    &letters,
                    scratch,
                    &mut outboxes[frames.len() - 1 - table],
                );
            }
            Ok(solved)
        };
        let solved = leaving
            .par_iter_mut()
            .zip(&mut scratches)
            .with_max_len(1)
            .map(work)
            .sum::<Result<usize, BuildError>>()?;
        if usize::from(plies) > Grade::MAX_PLIES
            && (solved > 0 || scheduled > usize::from(plies) + 1)
        {
            return Err(BuildError::TooLong(frames[0].material));
        }
        if solved == 0 && usize::from(plies) + 1 >= scheduled {
            break;
        }
        total += solved;
        (watch.report)(total as f64 / entries as f64);
        std::mem::swap(&mut arriving, &mut leaving);
    }
    Ok(())
}
