// Nest on Fastify, with one route that does nothing. Decorators are applied by hand, since this is not compiled.
import 'reflect-metadata';
import { Controller, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';

class Nothing {
  answer() {
    return { ok: true };
  }
}
Reflect.decorate(
  [Post('v1/tools/:tool')],
  Nothing.prototype,
  'answer',
  Object.getOwnPropertyDescriptor(Nothing.prototype, 'answer'),
);
Reflect.decorate([Controller()], Nothing);

const root = Reflect.decorate([Module({ controllers: [Nothing] })], class {});
const app = await NestFactory.create(root, new FastifyAdapter(), { logger: false });
await app.listen(0, '127.0.0.1');
console.log(`listening on ${await app.getUrl()}`);
