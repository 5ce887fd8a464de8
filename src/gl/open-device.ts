import type { Device } from '../device/device';
import type * as native from '../device/native/native-device';
import { createSoftwareDevice } from '../device/software/software-device';
import type { Settings } from './options';

const loadNative = (): typeof native => require('../device/native/native-device');

export function openDevice({ device, threads, fuel, timeout }: Settings, share: Device | null): Device {
  return (device === 'native' ? loadNative().createNativeDevice : createSoftwareDevice)({
    threads,
    fuel,
    timeout,
    share,
  });
}
