// Transposes an 8 x 8 block of which each work-item of a sub-group has a row, in seven shuffles. In
// step k every lane takes a word from the lane k places on, so no two want the same sender.
#define TRANSPOSE(rows, columns) \
  for (int k = 0, lane = get_sub_group_local_id(); k < 8; k++) \
    columns[(lane + k) & 7] = sub_group_shuffle(rows[(lane - k) & 7], (lane + k) & 7)
