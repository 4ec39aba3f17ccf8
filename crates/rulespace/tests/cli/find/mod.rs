//! `top`, `similar` and `neighbours`.

mod conditions;
mod neighbours;
mod similar;
mod support;
mod top;
