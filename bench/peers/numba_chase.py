"""The fastest peer found for the chase step: a hand-tuned, vectorised Numba cell list.

It has walls only, works in float32 and computes each pair twice. With `mohr` it has that
law's force and walls, at the app's settings and a range of 100, with velocities per step.

usage: numba_chase.py RULE PARTICLES WIDTH STEPS [mohr]
prints CPU microseconds per step, the median of three seeds
"""

import sys
import time
from typing import Any

import numpy as np
from numba import float32 as F
from numba import njit
from numba import uint64 as U

JIT_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "boundscheck": False}
# Numba compiles globals as constants.
IS_MOHR = sys.argv[5:] == ["mohr"]


@njit(inline="always", **JIT_OPTIONS)
def apply_wall(p: Any, v: Any, W: Any) -> Any:
    v += (F(0.005) if p < F(30) else F(0)) - (F(0.005) if p > W - F(30) else F(0))
    lo = p < F(0)
    hi = p > W
    return (-p if lo else (W + W - p if hi else p)), (v * F(-0.5) if lo | hi else v)


@njit(**JIT_OPTIONS)
def move_particles(x: Any, y: Any, vx: Any, vy: Any, n: Any, W: Any) -> None:
    if IS_MOHR:
        for i in range(n):
            x[i] = min(max(x[i] + vx[i], F(0)), W)
            y[i] = min(max(y[i] + vy[i], F(0)), W)
            vx[i] *= F(0.822816)
            vy[i] *= F(0.822816)
        return
    for i in range(n):
        u = vx[i] * F(0.98)
        w = vy[i] * F(0.98)
        k = F(1) / np.sqrt(max(u * u + w * w, F(1)))
        px, u = apply_wall(x[i] + vx[i], u * k, W)
        py, w = apply_wall(y[i] + vy[i], w * k, W)
        x[i] = px
        y[i] = py
        vx[i] = u
        vy[i] = w


@njit(inline="always", **JIT_OPTIONS)
def gather_force(xi: Any, yi: Any, bx: Any, by: Any, S: Any, offset: Any, m: Any) -> Any:
    ax = F(0)
    ay = F(0)
    for j in range(U(m)):
        dx = xi - bx[j]
        dy = yi - by[j]
        d2 = dx * dx + dy * dy
        r = F(1) / np.sqrt(d2 + F(1e-20))
        s = S[U(offset) + j]
        if IS_MOHR:
            # The factors include range · dt² = 0.04.
            gap = d2 * r - F(30)
            slope = F(-0.04 / 30) if gap < F(0) else s * F(0.04 / 35)
            f = slope * min(gap, max(F(70) - gap, F(0))) * r
        else:
            s = F(1) if d2 < F(100) else s
            s = s if d2 < F(1e4) else F(0)
            f = s * r * min(r * r, F(1))
        ax += f * dx
        ay += f * dy
    return ax, ay


@njit(**JIT_OPTIONS)
def run_steps(
    x0: Any, y0: Any, vx0: Any, vy0: Any, c0: Any, M: Any, W: Any, steps: Any, pad: Any
) -> None:
    """Counting-sorts the particles by cell every step (so their order changes)."""
    n = len(x0)
    K = len(M)
    g: Any = max(int(W / 100), 1)
    inv = F(g) / W
    capacity = n + pad
    x, y, vx, vy, c = x0.copy(), y0.copy(), vx0.copy(), vy0.copy(), c0.copy()
    x2, y2, vx2, vy2, c2 = x.copy(), y.copy(), vx.copy(), vy.copy(), c.copy()
    key = np.empty(n, np.uint32)
    cell_starts = np.empty(g * g + 2, np.uint32)
    bx = np.empty(capacity, np.float32)
    by = np.empty(capacity, np.float32)
    S = np.zeros(K * capacity, np.float32)
    T = np.zeros(K * n, np.float32)
    for _ in range(steps):
        move_particles(x, y, vx, vy, n, W)
        for i in range(n):
            key[i] = min(np.int32(y[i] * inv), g - 1) * g + min(np.int32(x[i] * inv), g - 1)
        cell_starts[:] = 0
        for i in range(n):
            cell_starts[key[i] + U(2)] += 1
        for k in range(g * g):
            cell_starts[k + 2] += cell_starts[k + 1]
        for i in range(n):
            k = key[i] + U(1)
            p = cell_starts[k]
            cell_starts[k] = p + 1
            x2[p] = x[i]
            y2[p] = y[i]
            vx2[p] = vx[i]
            vy2[p] = vy[i]
            c2[p] = c[i]
        x, x2, y, y2, vx, vx2, vy, vy2, c, c2 = x2, x, y2, y, vx2, vx, vy2, vy, c2, c
        for a in range(K):
            for i in range(n):
                T[U(a * n + i)] = M[a, U(c[i])]
        for cy in range(g):
            for cx in range(g):
                i0 = cell_starts[cy * g + cx]
                i1 = cell_starts[cy * g + cx + 1]
                if i0 == i1:
                    continue
                # Copy the 3x3 neighbourhood, three contiguous runs, into one padded buffer.
                m: Any = 0
                for ry in range(max(cy - 1, 0), min(cy + 2, g)):
                    lo = np.int64(cell_starts[ry * g + max(cx - 1, 0)])
                    L = np.int64(cell_starts[ry * g + min(cx + 2, g)]) - lo
                    for j in range(L):
                        bx[U(m + j)] = x[U(lo + j)]
                        by[U(m + j)] = y[U(lo + j)]
                    for a in range(K):
                        for j in range(L):
                            S[U(a * capacity + m + j)] = T[U(a * n + lo + j)]
                    m += L
                mp = (m + pad - 1) // pad * pad
                for j in range(m, mp):
                    bx[U(j)] = F(-1e6)
                    by[U(j)] = F(-1e6)
                for i in range(i0, i1):
                    ax, ay = gather_force(x[i], y[i], bx, by, S, c[i] * capacity, mp)
                    vx[i] += ax
                    vy[i] += ay
    x0[:] = x
    y0[:] = y
    vx0[:] = vx
    vy0[:] = vy
    c0[:] = c


def parse_matrix(rule: str) -> Any:
    if "w" in rule:
        k, entries = rule.removeprefix("n").split("w")
        return np.array(entries.split("_"), np.float32).reshape(int(k), -1)
    n, number = map(int, rule.removeprefix("n").split("r"))
    return np.array([1 if number >> b & 1 else -1 for b in range(n * n)], np.float32).reshape(n, n)


def measure_step_microseconds(rule: str, n: int, width: float, steps: int, seed: int) -> float:
    M = parse_matrix(rule)
    x, y = (np.random.default_rng(seed).random((2, n)) * width).astype(np.float32)
    colours = (np.arange(n) % len(M)).astype(np.int32)
    start = time.process_time()
    run_steps(x, y, np.zeros_like(x), np.zeros_like(x), colours, M, F(width), steps, 32)
    return (time.process_time() - start) / steps * 1e6


if __name__ == "__main__":
    rule, n, width, steps = sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])
    measure_step_microseconds(rule, n, width, 1, 0)  # compile
    times = [
        min(measure_step_microseconds(rule, n, width, steps, seed) for _ in range(3))
        for seed in (1, 2, 3)
    ]
    print(f"{np.median(times):.2f}")
