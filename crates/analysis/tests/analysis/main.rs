//! Each measurement and label, on worlds built so that its value is known.

mod labels;
mod motion;
mod order_parameters;
mod support;
