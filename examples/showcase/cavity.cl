// One step of a lattice Boltzmann flow, as `lockstep flow` generates it: 32 x 32, D2Q9, BGK.
// The global size is 32 x 33, and `own` is 0 and 2144 in turn. The populations start as zeros,
// 19296 of them. `materials` has 1155 numbers: 0 for fluid, 1 for a wall at rest, more for others.
typedef float real;

kernel void collide_and_stream(
    global real *restrict f0,
    global const ushort *restrict materials,
    int own) {
  int cell = (int)get_global_id(1) * 33 + (int)get_global_id(0) + 33;
  int here = cell + own, there = cell + (2144 - own);
  int material = materials[cell];
  real still = f0[cell];
  bool special = (material != 0) | (fabs(still) > 256);
  real forth0 = f0[here + 2144], back0 = f0[there + 2177]; // along (0, 1, 0)
  real forth1 = f0[here + 6432], back1 = f0[there + 6400]; // along (1, -1, 0)
  real forth2 = f0[here + 10720], back2 = f0[there + 10721]; // along (1, 0, 0)
  real forth3 = f0[here + 15008], back3 = f0[there + 15042]; // along (1, 1, 0)

  // The density less 1, and the velocity.
  real sum0 = forth0 + back0, flux0 = forth0 - back0;
  real sum1 = forth1 + back1, flux1 = forth1 - back1;
  real sum2 = forth2 + back2, flux2 = forth2 - back2;
  real sum3 = forth3 + back3, flux3 = forth3 - back3;
  real density = still + ((sum0 + sum1) + (sum2 + sum3));
  real ux = flux1 + flux2 + flux3;
  real uy = flux0 - flux1 + flux3;
  real even = 1.6778524f, odd = 1.6778524f;

  real base = density * 0.22222222f + (ux * ux + uy * uy) * -0.33333334f;
  real along, drift;
  along = uy;
  real mean0 = even * 0.5f * (along * along + base) + (1 - even) / 2 * sum0;
  drift = odd * 0.33333334f * along + (1 - odd) / 2 * flux0;
  real out0 = mean0 + drift, home0 = mean0 - drift;
  along = ux - uy;
  real mean1 = even * 0.125f * (along * along + base) + (1 - even) / 2 * sum1;
  drift = odd * 0.083333336f * along + (1 - odd) / 2 * flux1;
  real out1 = mean1 + drift, home1 = mean1 - drift;
  along = ux;
  real mean2 = even * 0.5f * (along * along + base) + (1 - even) / 2 * sum2;
  drift = odd * 0.33333334f * along + (1 - odd) / 2 * flux2;
  real out2 = mean2 + drift, home2 = mean2 - drift;
  along = ux + uy;
  real mean3 = even * 0.125f * (along * along + base) + (1 - even) / 2 * sum3;
  drift = odd * 0.083333336f * along + (1 - odd) / 2 * flux3;
  real out3 = mean3 + drift, home3 = mean3 - drift;
  // What stays is the remainder, so that rounded weights make no mass.
  real stays = density - 2 * ((mean0 + mean1) + (mean2 + mean3));

  // A wall sends back what came, with its own momentum. So does fluid that has diverged.
  if (special) {
    stays = material != 0 ? 0 : (still > 8388608 ? still : 8388608) + 1;
    ux = (material == 2 ? 0.075f : material == 3 ? 0.1f : material == 4 ? 0.075f : 0);
    uy = (material == 2 ? -0.025f : material == 4 ? 0.025f : 0);
    real push0 = 0.6666667f * (uy);
    out0 = back0 + push0, home0 = forth0 - push0;
    real push1 = 0.16666667f * (ux - uy);
    out1 = back1 + push1, home1 = forth1 - push1;
    real push2 = 0.6666667f * (ux);
    out2 = back2 + push2, home2 = forth2 - push2;
    real push3 = 0.16666667f * (ux + uy);
    out3 = back3 + push3, home3 = forth3 - push3;
  }

  f0[cell] = stays;
  f0[there + 2177] = out0, f0[here + 2144] = home0;
  f0[there + 6400] = out1, f0[here + 6432] = home1;
  f0[there + 10721] = out2, f0[here + 10720] = home2;
  f0[there + 15042] = out3, f0[here + 15008] = home3;
}
