// Draws a scene's pictures as its parent asks.
import { configure } from '../../dist/register.mjs';

configure({ network: false });
const { draw } = await import(`../scenes/${process.argv[2]}.js`);
process.on('message', async (turn) => process.send(await draw(turn)));
process.on('disconnect', () => process.exit());
