//! Game records and diagrams for Nine Men's Morris and its family.
