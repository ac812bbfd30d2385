//! A client of the first release: if this stops compiling or passing, so does somebody's program.
//!
//! It names every documented item of that release, with its signature and its traits. Add to it at
//! a release, and never change what is here.

#![cfg(test)]
#![allow(deprecated, clippy::type_complexity)]

/// Each type has these functions.
macro_rules! functions {
    ($($owner:ty { $($name:ident($($argument:ty),*) $(-> $result:ty)?;)* })*) => {$(
        const _: () = {
            type This = $owner;
            $(let _: fn($($argument),*) $(-> $result)? = This::$name;)*
        };
    )*};
}

/// Each type has these public fields.
macro_rules! fields {
    ($($owner:ty { $($name:ident: $type:ty),* })*) => {$($(
        const _: fn($owner) -> $type = |it| it.$name;
    )*)*};
}

/// Each enum has these variants, with fields of these types.
macro_rules! variants {
    ($($owner:ident {
        $($name:ident $(($($part:ty),*))? $({ $($field:ident: $type:ty),* })?),*
    })*) => {$($(
        const _: fn(&$owner) = |it| {
            if let $owner::$name { $($($field,)*)? .. } = it {
                $($(let _: &$type = $field;)*)?
                $(let _: fn($($part),*) -> $owner = $owner::$name;)?
            }
        };
    )*)*};
}

mod answers;
mod games;
mod search;
mod tables;
mod traits;
