import type { Device } from '../device/device';
import { createNativeDevice } from '../device/native/native-device';
import { createSoftwareDevice } from '../device/software/software-device';
import type { Settings } from './options';

export function openDevice({ device, threads, fuel }: Settings, share: Device | null): Device {
  return (device === 'native' ? createNativeDevice : createSoftwareDevice)({ threads, fuel, share });
}
