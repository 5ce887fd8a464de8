// Where the map's towns are: in a row along the equator, each on the corner of four tiles.

export const TOWN_COUNT = 16;
export const TOWN_ZOOM = 14;
export const TILE_DEGREES = 360 / 2 ** TOWN_ZOOM;

export const townCentre = (town) => [(2 * town + 1) * TILE_DEGREES, 0];
