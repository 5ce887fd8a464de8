import 'anygl/register';
import {Assets,Application,Sprite} from 'pixi.js';
import { makeAssets } from './support/libraries';
const A=await makeAssets();
const app=new Application(); await app.init({width:64,height:64});
try{const t=await Assets.load(A.png); console.log(t.width); app.stage.addChild(new Sprite(t)); app.render(); console.log(app.renderer.extract.pixels(app.stage).pixels.slice(0,4));}catch(e){console.log(e)}
app.destroy();
