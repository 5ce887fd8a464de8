// Draws a scene's pictures as its parent asks. It is started with `node --import anygl/register`.
const { draw } = await import(`../scenes/${process.argv[2]}.js`);
process.on('message', async (turn) => process.send(await draw(turn)));
process.on('disconnect', () => process.exit());
