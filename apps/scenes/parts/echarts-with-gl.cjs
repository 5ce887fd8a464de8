// The ES modules of echarts-gl need a bundler. Its built file extends the copy of ECharts that `require` gives.
module.exports = require('echarts');
require('echarts-gl/dist/echarts-gl.js');
