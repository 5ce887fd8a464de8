// min-of-N on one thread, anygl against llvmpipe
import scenes from '../bench/scenes/textures';
import head from '../bench/scenes/headline';
import {createContext} from 'anygl';
import {createMesaContext} from './support/mesa';
for(const s of [...scenes,...head]){ if(!new RegExp(process.argv[2]).test(s.name))continue; const size=+process.argv[3]||1024; const out=[];
for(const c of [createContext,createMesaContext]){const side=s.side(size);const gl=c({width:side,height:side,threads:1}); const w=await s.prepare(gl,size,side); let best=1e9; const end=performance.now()+1500; for(let i=0;i<8||performance.now()<end;i++){const t=performance.now(),u=process.cpuUsage();w.frame();gl.finish();const d=process.cpuUsage(u);const wall=performance.now()-t;best=Math.min(best,wall>2?Math.min(wall,(d.user+d.system)/1000||1e9):wall)} out.push(best.toFixed(3)); gl.destroy()}
console.log(s.name,out.join('  '))}
